"""From YAML text to values, and the line of each key."""

import re
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

from ruamel.yaml import YAML, YAMLError
from ruamel.yaml.composer import Composer

from icodle.errors import IcodleError

MAX_VALUES = 100_000
# Pages on the web indent with no-break spaces, which YAML would take as part of a key.
_PASTED_SPACES = re.compile(r"(?:^|(?<=[:-]))[ \xa0]+", re.MULTILINE)
_HINTS = {
    "'\\t'": " Indent with spaces, not tabs.",
    "escape": " Write a Windows path with / or in 'single' quotation marks.",
    "another document": " Remove the --- line.",
}


class _TooManyValues(Exception):
    pass


class _CountingComposer(Composer):
    """Stops at the limit, as reading on to the end would take many seconds."""

    count = 0

    def compose_node(self, parent: Any, index: Any) -> Any:
        self.count += 1
        if self.count > MAX_VALUES:
            raise _TooManyValues
        return super().compose_node(parent, index)


def parse(text: str, place: str) -> tuple[Any, dict[str, int]]:
    """The value, and the lines of its dotted keys."""
    yaml = YAML(typ="safe", pure=True)
    yaml.Composer = _CountingComposer
    try:
        if not (root := yaml.compose(_PASTED_SPACES.sub(lambda gap: " " * len(gap[0]), text))):
            return None, {}
        # Aliases of aliases can make a few lines stand for billions of values.
        if any(islice(_nodes(root), MAX_VALUES, None)):
            raise _TooManyValues
        lines = _lines(root)
        return yaml.constructor.construct_document(root), lines
    except _TooManyValues:
        raise IcodleError(
            f"{place}: with its aliases written out, this has over {MAX_VALUES:,} values. "
            "Use fewer."
        ) from None
    except (YAMLError, AssertionError, LookupError, RecursionError, TypeError, ValueError) as error:
        mark = getattr(error, "problem_mark", None)
        line = f", line {mark.line + 1}" if mark else ""
        problem = str(getattr(error, "problem", None) or error).partition(" with value")[0]
        problem = problem.removeprefix("but ")
        hint = "".join(hint for sign, hint in _HINTS.items() if sign in problem)
        raise IcodleError(f"{place}{line}: this is not valid YAML: {problem}.{hint}") from None


def _nodes(root: Any) -> Iterator[Any]:
    waiting = [root]
    for node in waiting:
        yield node
        if node.id != "scalar" and len(waiting) <= MAX_VALUES:
            waiting += node.value if node.id == "sequence" else chain(*node.value)


def _lines(node: Any, prefix: str = "") -> dict[str, int]:
    lines = {}
    for key, value in node.value if node.id == "mapping" else ():
        lines[f"{prefix}{key.value}"] = key.start_mark.line + 1
        lines |= _lines(value, f"{prefix}{key.value}.")
    return lines
