"""A trial reading of a workbook or Parquet file, in a process of its own.

A few kilobytes of these can stand for gigabytes, and on a damaged file their native readers may
abort the process. Neither can be caught where it happens.
"""

import subprocess
import sys
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from icodle.errors import IcodleError

MAX_BYTES = 500_000_000
MAX_GROWTH = 50
"""Unpacked, a file may take MAX_BYTES and this many times its own size."""
_SCRIPT = Path(__file__).with_name("unpacking_trial.py")
_POLL_SECONDS = 0.01


def check_unpacks(path: Path, kind: str) -> None:
    """`kind` is "workbook" or "Parquet file"."""
    status = path.stat()
    limit = MAX_BYTES + MAX_GROWTH * status.st_size
    output = _trial(path.absolute(), kind, limit, status.st_ctime_ns)
    if not output.isdecimal():
        raise IcodleError(f"{path}: not a readable {kind} ({output}). Save it again, or as CSV.")
    if int(output) > limit:
        raise IcodleError(
            f"{path}: unpacked, this is over {limit:,} bytes, which is the limit. Look for a long "
            "value in many cells, or a stray cell far from the rest. Or save it as CSV."
        )


@lru_cache(maxsize=16)
def _trial(path: Path, kind: str, limit: int, changed: int) -> str:
    """The number of bytes that the file takes, or else what is wrong with it."""
    import psutil

    command = [sys.executable, "-P", str(_SCRIPT), kind, str(path), str(limit)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as trial:
        try:
            while True:
                with suppress(subprocess.TimeoutExpired):
                    output = trial.communicate(timeout=_POLL_SECONDS)[0].decode().strip()
                    return output or "it is damaged, or too large for this computer's memory"
                with suppress(psutil.Error):
                    # On Windows, a virtual environment's python starts the real one as its child.
                    process = psutil.Process(trial.pid)
                    family = [process, *(process.children() if psutil.WINDOWS else ())]
                    if (used := sum(each.memory_info().rss for each in family)) > limit:
                        return str(used)
        finally:
            trial.kill()
