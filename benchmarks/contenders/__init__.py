"""The models that peers.py compares, one a module, so that a process imports only its own.

Each has `load(folder)`, which gives a function of raw texts. A peer also has
`train(task, folder)`, and its function gives a matrix with a column for each of the task's
classes: the probability of "none", and then numbers that rank the forms.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

Predict = Callable[[list[str]], Any]


class Task(NamedTuple):
    texts: list[str]
    targets: list[int]
    dev_texts: list[str]
    dev_targets: list[int]
    classes: list[str]
    """Named by the targets. The first is "none"."""
    vectors: str = ""
    """A file of word vectors, for a peer that starts from them."""

    @property
    def class_weights(self) -> dict[int, float]:
        """As in icodle: by the square root of rarity, with a mean of 1 over the rows."""
        roots = {target: self.targets.count(target) ** 0.5 for target in set(self.targets)}
        scale = len(self.targets) / sum(roots.values())
        return {target: scale / root for target, root in roots.items()}
