"""Published vectors, by name. Files and checksums are those of the gensim-data project."""

from dataclasses import dataclass
from pathlib import Path

from icodle.download import download
from icodle.embeddings.cache import cache_entry, cached
from icodle.embeddings.files import parse, read_vectors
from icodle.embeddings.vectors import Vectors
from icodle.errors import IcodleError, suggest

RELEASES = "https://github.com/RaRe-Technologies/gensim-data/releases/download"
OTHER_SOURCES = ("random", "corpus", "bundled", "hf:OWNER/NAME")


@dataclass(frozen=True)
class Published:
    name: str
    words: int
    megabytes: int
    md5: str
    licence: str = "PDDL"

    @property
    def entry(self) -> Path:
        return cache_entry(self.name, self.md5)

    def open(self) -> Vectors:
        url = f"{RELEASES}/{self.name}/{self.name}.gz"
        return cached(self.entry, lambda: parse(download(url, f"md5:{self.md5}")))


PUBLISHED = {
    each.name: each
    for each in (
        Published(
            "word2vec-google-news-300",
            3_000_000,
            1744,
            "a5e5354d40acb95f9ec66d5977d140ef",
            "not stated",
        ),
        Published("glove-wiki-gigaword-50", 400_000, 69, "c289bc5d7f2f02c6dc9f2f9b67641813"),
        Published("glove-wiki-gigaword-100", 400_000, 134, "40ec481866001177b8cd4cb0df92924f"),
        Published("glove-wiki-gigaword-200", 400_000, 264, "59652db361b7a87ee73834a6c391dfc1"),
        Published("glove-wiki-gigaword-300", 400_000, 394, "29e9329ac2241937d55b852e8284e89b"),
        Published("glove-twitter-25", 1_193_514, 110, "50db0211d7e7a2dcd362c6b774762793"),
        Published("glove-twitter-50", 1_193_514, 209, "c168f18641f8c8a00fe30984c4799b2b"),
        Published("glove-twitter-100", 1_193_514, 406, "b04f7bed38756d64cf55b58ce7e97b15"),
        Published("glove-twitter-200", 1_193_514, 795, "e52e8392d1860b95d5308a525817d8f9"),
        Published(
            "fasttext-wiki-news-subwords-300",
            999_999,
            1005,
            "de2bb3a20c46ce65c9c131e1ad9a77af",
            "CC BY-SA 3.0",
        ),
    )
}


def open_vectors(source: str) -> Vectors:
    """The vectors with a published name, or in a file. A zip's member is `a.zip/b.txt`."""
    if source in PUBLISHED:
        return PUBLISHED[source].open()
    path = Path(source)
    if len(path.parts) > 1 or path.exists():
        return read_vectors(path)
    if source in OTHER_SOURCES or source.startswith("hf:"):
        raise IcodleError(
            f'"{source}" works only as an experiment\'s embedding.source. '
            "Give a vector file, or a name from `icodle embeddings list`."
        )
    raise IcodleError(
        f'"{source}" is neither a file nor the name of published vectors. '
        + suggest(source, [*PUBLISHED, *OTHER_SOURCES])
    )
