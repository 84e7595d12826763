"""Downloads, each fetched once into the cache and checked against a known checksum."""

import logging
from pathlib import Path
from urllib.parse import urlsplit

from rich import progress as bars

from icodle.errors import IcodleError
from icodle.files import cache_folder, fingerprint
from icodle.progress import console, is_watched, note

CHUNK_BYTES = 2**18
TIMEOUT_SECONDS = 30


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
    import requests

    note(f"Downloading {url}")
    columns = bars.BarColumn(), bars.DownloadColumn(), bars.TimeRemainingColumn()
    bar = bars.Progress(*columns, console=console, transient=True, disable=not is_watched())
    try:
        response = requests.get(url, stream=True, timeout=TIMEOUT_SECONDS)
        with response, bar, Path(destination).open("wb") as file:
            response.raise_for_status()
            task = bar.add_task("", total=int(response.headers.get("content-length", 0)) or None)
            for chunk in response.iter_content(CHUNK_BYTES):
                bar.advance(task, file.write(chunk))
    except requests.HTTPError as error:
        raise ConnectionError(str(error).partition(" for url")[0]) from None
    except requests.RequestException:
        raise ConnectionError("the server could not be reached, or broke off") from None
