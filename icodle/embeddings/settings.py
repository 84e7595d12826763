"""The `embedding:` section."""

from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field

from icodle.data.tables import file_type
from icodle.file_types import TABLES, WORKBOOKS
from icodle.settings import Settings, Source


class EmbeddingSettings(Settings):
    source: Source = "bundled"
    """bundled, random, corpus, a published set, word or sentence vectors in a file, or hf:NAME."""
    trainable: bool | Literal["both"] = True
    """`both` gives two channels, one frozen and one trained."""
    width: Annotated[int, Field(ge=2, le=2048)] | None = None
    """Of random and corpus vectors (100 by default). Wider vectors are cut to it by SVD."""
    words: Annotated[int, Field(ge=0, le=500_000)] = 20_000
    """How many of the source's most frequent words the model keeps, whatever the data."""
    static: bool = False
    """Draw a table of word vectors from an hf: encoder, and do without the encoder."""
    pooling: Literal["mean", "first"] = "mean"
    """How an encoder's token vectors become one vector, for the linear models."""

    @property
    def contextual(self) -> bool:
        return self.source.startswith("hf:") and not self.static

    @property
    def of_sentences(self) -> bool:
        """Whether the source is a table of texts and their vectors."""
        return file_type(Path(self.source)) in (*TABLES, *WORKBOOKS, ".json")
