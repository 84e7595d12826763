"""Keeping what is prepared from a data set, for the runs of a search to share."""

from collections.abc import Callable
from functools import lru_cache, wraps
from typing import Any, TypeVar
from weakref import WeakKeyDictionary, ref

from icodle.data.dataset import Dataset

T = TypeVar("T")


def per_dataset(prepare: Callable[..., T]) -> Callable[..., T]:
    """Remember the last two results for each data set, which is the first argument.

    So folds never push each other out, and memory does not grow with the number of trials. Results
    go when their data set does, and must not refer to it.
    """
    caches: WeakKeyDictionary[Dataset, Callable[..., T]] = WeakKeyDictionary()

    @wraps(prepare)
    def remembered(dataset: Dataset, *arguments: Any) -> T:
        if dataset not in caches:
            weak = ref(dataset)
            caches[dataset] = lru_cache(maxsize=2)(lambda *rest: prepare(weak(), *rest))
        return caches[dataset](*arguments)

    return remembered
