"""Downloads, each fetched once into the cache and checked against a known checksum."""

import logging
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from rich import progress as bars

from icodle.errors import IcodleError
from icodle.files import cache_folder, fingerprint
from icodle.progress import console, note

CHUNK_BYTES = 2**18


@dataclass
class _Bar:
    """A rich progress bar with the methods that pooch calls."""

    progress: bars.Progress
    task: bars.TaskID
    total: int = 0

    def update(self, size: int) -> None:
        self.progress.update(self.task, advance=size, total=self.total or None)

    def reset(self) -> None:
        self.progress.reset(self.task)

    def close(self) -> None:
        self.progress.stop()


def download(url: str, checksum: str) -> Path:
    """The file at `url`. `checksum` is "md5:HEX", "sha256:HEX", or a bare SHA-256."""
    import pooch

    name = Path(urlsplit(url).path).name
    target = cache_folder("downloads") / f"{fingerprint(checksum)[:8]}-{name}"
    pooch.get_logger().setLevel(logging.WARNING)
    try:
        pooch.retrieve(url, checksum, target.name, target.parent, downloader=_fetch)
    except ValueError:
        raise IcodleError(
            f"{url}: the download does not match its checksum, so it was not kept. Try again, "
            "and check that no proxy or sign-in page is answering in the server's place."
        ) from None
    except ConnectionError as error:
        raise IcodleError(
            f"{url}: the download failed ({error}). "
            f"Try again, or fetch the file some other way and save it as {target}"
        ) from None
    return target


def _fetch(url: str, destination: str, _pooch: object) -> None:
    from pooch import HTTPDownloader
    from requests import HTTPError, RequestException

    note(f"Downloading {url}")
    columns = bars.BarColumn(), bars.DownloadColumn(), bars.TimeRemainingColumn()
    hidden = console.quiet or not console.is_terminal
    with bars.Progress(*columns, console=console, transient=True, disable=hidden) as progress:
        bar = _Bar(progress, progress.add_task("", total=None))
        try:
            HTTPDownloader(progressbar=bar, chunk_size=CHUNK_BYTES)(url, destination, None)
        except HTTPError as error:
            raise ConnectionError(str(error).partition(" for url")[0]) from None
        except RequestException:
            raise ConnectionError("the server could not be reached, or broke off") from None
