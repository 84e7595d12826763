"""Running networks with ONNX Runtime, with no TensorFlow in the process."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime

FILE = "network.onnx"
BATCH_TOKENS = 4_096
CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()


def open_session(folder: Path) -> onnxruntime.InferenceSession:
    onnxruntime.disable_telemetry_events()  # For a program that imported it before icodle.
    options = onnxruntime.SessionOptions()
    # The batches are too small to share out, so each core takes whole batches.
    options.intra_op_num_threads = 1
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(folder / FILE, options, providers=["CPUExecutionProvider"])


def on_every_core(run: Callable[[Any], np.ndarray], batches: Sequence) -> np.ndarray:
    """Each batch's result, end to end."""
    if len(batches) == 1:
        return run(batches[0])
    with ThreadPoolExecutor(CORES) as pool:
        return np.concatenate(list(pool.map(run, batches)))
