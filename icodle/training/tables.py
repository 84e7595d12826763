"""The word table for a task, built once for all the runs that can share it."""

from functools import lru_cache

from icodle.embeddings.table import WordTable, build_table
from icodle.training.fitted import Task

_build = lru_cache(maxsize=2)(build_table)


def word_table(task: Task) -> tuple[WordTable, float]:
    """The table, and its coverage of the training tokens."""
    writers = tuple(task.train.writers)
    embedding = task.embedding.model_copy(update={"trainable": True})
    return _build(tuple(task.train.texts[: len(writers)]), writers, task.text, embedding)
