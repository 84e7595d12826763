"""From YAML text to values, and the line of each key."""

from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

from ruamel.yaml import YAML, YAMLError

from icodle.errors import IcodleError

MOST_VALUES = 100_000


def parse(text: str, place: str) -> tuple[Any, dict[str, int]]:
    """The value, and the lines of its dotted keys."""
    try:
        root = YAML(typ="safe", pure=True).compose(text)
        # Aliases of aliases can make a few lines stand for billions of values.
        if root and not any(islice(_nodes(root), MOST_VALUES, None)):
            return YAML(typ="safe", pure=True).load(text), _lines(root)
    except (YAMLError, RecursionError, TypeError, ValueError) as error:
        mark = getattr(error, "problem_mark", None)
        line = f", line {mark.line + 1}" if mark else ""
        problem = str(getattr(error, "problem", None) or error).partition(" with value")[0]
        hint = " Indent with spaces, not tabs." if "'\\t'" in problem else ""
        raise IcodleError(f"{place}{line}: this is not valid YAML: {problem}.{hint}") from None
    if root:
        raise IcodleError(
            f"{place}: with its aliases written out, this has over {MOST_VALUES:,} values. "
            "Use fewer."
        )
    return None, {}


def _nodes(root: Any) -> Iterator[Any]:
    waiting = [root]
    for node in waiting:
        yield node
        if node.id != "scalar" and len(waiting) <= MOST_VALUES:
            waiting += node.value if node.id == "sequence" else chain(*node.value)


def _lines(node: Any, prefix: str = "") -> dict[str, int]:
    lines = {}
    for key, value in node.value if node.id == "mapping" else ():
        lines[f"{prefix}{key.value}"] = key.start_mark.line + 1
        lines |= _lines(value, f"{prefix}{key.value}.")
    return lines
