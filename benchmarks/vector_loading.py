"""Time and memory to load vector files and look words up, against gensim.

    python benchmarks/vector_loading.py embeddings/glove.6B.50d.txt --generate 3000000

Each load runs in a new process, and imports are not timed, except gensim's in icodle's first load.
Memory is read from /proc, so this needs Linux.
"""

import argparse
import json
import multiprocessing
import os
import random
import re
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np

from icodle.embeddings.files import read_vectors

WORDS_IN_USE = 5_000
GENERATED_WIDTH = 10


def megabytes(field: str) -> int:
    status = Path("/proc/self/status").read_text()
    return int(re.findall(rf"{field}:\s*(\d+)", status)[0]) // 1024


def measure(library: str, path: Path, kind: str, words: list[str]) -> dict[str, float]:
    if library == "gensim":
        from gensim.models import KeyedVectors
    before = {field: megabytes(field) for field in ("RssAnon", "VmRSS")}
    start = time.perf_counter()
    if library == "gensim":
        vectors = KeyedVectors.load_word2vec_format(
            path, binary=kind == "word2vec binary", no_header=kind == "GloVe text"
        )
        lookup = vectors.__getitem__
    else:
        lookup = read_vectors(path).lookup
    loaded = time.perf_counter()
    found = lookup(words)
    figures = {
        "load_s": round(loaded - start, 4),
        "lookup_s": round(time.perf_counter() - loaded, 4),
        "heap_mb": megabytes("RssAnon") - before["RssAnon"],
        "peak_with_mapped_pages_mb": megabytes("VmHWM") - before["VmRSS"],
    }
    del found
    return figures


def compare(path: Path, scratch: Path) -> None:
    os.environ["ICODLE_CACHE"] = str(scratch / "survey")
    vectors = read_vectors(path)
    words = random.Random(0).sample(vectors.words, min(WORDS_IN_USE, len(vectors.words)))
    os.environ["ICODLE_CACHE"] = str(scratch / "timed")
    for library in ("gensim", "icodle, first", "icodle, later"):
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            figures = pool.submit(measure, library, path, vectors.format, words).result()
        print(json.dumps({"file": path.name, "load": library, **figures}), flush=True)


def generate(path: Path, count: int) -> Path:
    matrix = np.random.default_rng(0).standard_normal((count, GENERATED_WIDTH), np.float32)
    with path.open("wb") as file:
        file.write(b"%d %d\n" % matrix.shape)
        file.writelines(b"word%d %b" % (n, row.tobytes()) for n, row in enumerate(matrix))
    return path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path)
    parser.add_argument("--generate", type=int, metavar="WORDS", help="add a file of this size")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        if arguments.generate:
            arguments.files.append(generate(Path(scratch, "generated.bin"), arguments.generate))
        for path in arguments.files:
            compare(path, Path(scratch))


if __name__ == "__main__":
    main()
