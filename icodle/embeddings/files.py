"""Vector files, recognised by their content."""

import codecs
import re
from itertools import takewhile
from pathlib import Path
from typing import IO

from icodle.embeddings import formats
from icodle.embeddings.archives import peek, split_member, unpacked
from icodle.embeddings.cache import cache_entry, cached
from icodle.embeddings.formats import MAX_ROW_BYTES, NUMBER
from icodle.embeddings.vectors import Vectors
from icodle.errors import IcodleError
from icodle.files import cache_folder, staged, staging_folder
from icodle.progress import working

FASTTEXT = (793712314).to_bytes(4, "little")
HEADER = re.compile(rb"\s*(\d{1,12})[ \t]+([1-9]\d{0,5})[ \t]*(\r\n?|\n|\Z)")
LOOKALIKES = {
    rb"\s*\Z": "this file is empty.",
    rb"\x80[\x02-\x05]": (
        "this is a pickle, such as a gensim .model or .kv file, and loading one can run any code. "
        "If you trust it, convert it in Python: model = gensim.utils.SaveLoad.load(PATH); "
        'getattr(model, "wv", model).save_word2vec_format("vectors.txt")'
    ),
    rb"(?i)\s*<(!doctype|html|head|body|\?xml|!--)(?!\S*\s+-?\d)": (
        "this is an HTML page, probably an error that was saved in place of the download. "
        "Fetch the file again."
    ),
    rb"version https://git-lfs": "this is a Git LFS pointer. Run `git lfs pull` for the file.",
    rb"\xff\xfe|\xfe\xff|([ -~]\0){8}|(\0[ -~]){8}": "this is UTF-16 text. Save it as UTF-8.",
    rb"(?s).{257}ustar(\x0000|  \0)": "this is a tar archive. Unpack it, and name a file in it.",
    rb"(-?\d\.\d{3}\S*[ \t]+-?\d.*\n){2}": "these rows have no words. Start each with its word.",
    rb'("\w+"[ \t]-?\d.*\n){2}': "the words are in quotation marks. Save the file without them.",
}


def read_vectors(path: Path) -> Vectors:
    """The vectors in a file, which is parsed only if it is new or has changed."""
    file, member = split_member(path)
    status = file.stat()
    # Copying tools can keep a file's modification time, but not its change time.
    state = status.st_size, status.st_mtime_ns, status.st_ctime_ns
    return cached(cache_entry((str(file.resolve()), member), state), lambda: parse(file, member))


def write_vectors(vectors: Vectors, path: Path) -> None:
    """Write word2vec's binary format if the name has .bin in it, or else its text format."""
    from gensim.models import KeyedVectors

    keyed = KeyedVectors(vectors.width)
    keyed.add_vectors(list(vectors.words), vectors.matrix)
    # gensim writes the words in order of this attribute.
    for row in range(len(keyed)):
        keyed.set_vecattr(row, "count", -row)
    with staged(path) as new:
        keyed.save_word2vec_format(str(new), binary=".bin" in path.suffixes)


def parse(file: Path, member: str = "") -> Vectors:
    with (
        unpacked(file, member) as stream,
        staging_folder(cache_folder("vectors")) as scratch,
        working("Reading vectors"),
    ):
        vectors = _read(stream, scratch / "copy", file / member)
    if not vectors.words:
        raise IcodleError(f"{file / member}: this file holds no words.")
    return vectors


def _read(stream: IO[bytes], copy: Path, place: Path) -> Vectors:
    if peek(stream, len(codecs.BOM_UTF8)) == codecs.BOM_UTF8:
        stream.read(len(codecs.BOM_UTF8))
    sample = peek(stream, MAX_ROW_BYTES)
    if sample.startswith(FASTTEXT):
        return formats.read_fasttext(stream, copy, place)
    for pattern, message in LOOKALIKES.items():
        if re.match(pattern, sample):
            raise IcodleError(f"{place}: {message}")
    if header := HEADER.match(sample):
        count, width = int(header[1]), int(header[2])
        stream.read(header.end())
        if _is_binary(sample[header.end() :], width):
            return formats.read_binary(stream, copy, place, width, count)
        return formats.read_text(stream, copy, place, width, count)
    if len(sample) == MAX_ROW_BYTES and not re.search(rb"[\r\n]", sample):
        raise IcodleError(f"{place}, line 1: this is too long to be a row.")
    if width := _first_row_width(sample):
        return formats.read_text(stream, copy, place, width, None)
    raise IcodleError(
        f"{place}, line 1: this is not a word2vec, GloVe or fastText file. "
        "Expected a word and its numbers, with spaces between them and points for decimals."
    )


def _first_row_width(sample: bytes) -> int:
    """How many numbers end the first line that is not blank."""
    line = next(filter(bytes.strip, sample.splitlines()), b"")
    # In a row that starts with a space, that space may be the word.
    values = line.split()[not line[:1].isspace() :]
    return len(list(takewhile(NUMBER.fullmatch, reversed(values))))


def _is_binary(body: bytes, width: int) -> bool:
    """A first row that is faulty, but still text, is left for the text reader to explain."""
    if _first_row_width(body) >= width:
        return False
    values = body.partition(b" ")[2][: max(4 * width, 64)]
    return bool(re.search("[\0-\x08\x0e-\x1f\ufffd]", values.decode(errors="replace")[:-1]))
