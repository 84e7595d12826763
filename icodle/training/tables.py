"""The word table for a task, built once for all the runs that can share it."""

from icodle.embeddings.table import WordTable, build_table
from icodle.training.fitted import Task
from icodle.training.reuse import per_dataset

_build = per_dataset(lambda _, *arguments: build_table(*arguments))


def word_table(task: Task) -> tuple[WordTable, float]:
    """The table, and its coverage of the training tokens."""
    writers = tuple(task.train.writers)
    embedding = task.embedding.model_copy(update={"trainable": True})
    texts = tuple(task.train.texts[: len(writers)])
    return _build(task.dataset, texts, writers, task.text, embedding)
