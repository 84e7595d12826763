"""`data.rename`: from a file's labels to the study's."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from difflib import get_close_matches
from functools import cache

from icodle import progress
from icodle.data.labels import (
    NONE,
    LabelSet,
    comma_parts,
    find_labels,
    label_key,
    spellings,
    translated,
)
from icodle.data.rows import Row
from icodle.data.settings import DataSettings
from icodle.data.tables import column_key
from icodle.errors import IcodleError, suggest
from icodle.forms import FORMS, are_forms, find_form

Renames = Mapping[str, str | None]
"""The new name of each label, or None to drop it."""
MISSPELLING = 0.85
"""From this similarity up, by difflib's ratio, a new name is taken for a slip."""
MOST_LISTED = 50


def name_labels(rows: list[Row], settings: DataSettings) -> tuple[LabelSet, list[Row]]:
    """The labels, and the rows that are left after renaming, which are yet to be spelt."""
    rename, classes, none = settings.rename, settings.classes, settings.none
    check_old_names(rows, rename, none)
    if not (renamed := list(rename_labels(rows, rename, none))):
        raise IcodleError("data.rename: the label of every row is dropped. Rename them instead.")
    labels = find_labels(renamed, classes, none, filter(None, rename.values()))
    _check_new_names(rename, classes or labels.names, bool(classes))
    if rename and not labels.are_forms and are_forms(_keys(rows, none) - {NONE}):
        progress.note(
            "Warning: after renaming, most classes are not names of the ten forms. So the model "
            "will not mark words of suicide or self-harm, and by default judges each text whole."
        )
    return labels, renamed


def renamer(rename: Renames, none: Sequence[str] = ()) -> Callable[[str], tuple[str, ...]]:
    """From a label as written, or a list with commas, to its new names. Each is renamed once."""
    # A name's very spelling comes first, where two of them mean the same.
    new = {label_key(old, none): name for old, name in rename.items()}
    exact = {column_key(old): name for old, name in rename.items()}

    @cache
    def names(spelling: str) -> tuple[str, ...]:
        if (key := label_key(spelling, none)) in new:
            name = exact.get(column_key(spelling), new[key])
            return (name,) if name else ()
        parts = comma_parts(spelling)
        if any(label_key(part, none) in new for part in parts):
            return tuple(name for part in parts for name in names(part))
        return (spelling,)

    return names


def rename_labels(rows: Iterable[Row], rename: Renames, none: Sequence[str] = ()) -> Iterator[Row]:
    """A row that loses all its labels is left out, since it is no example of "none"."""
    if not rename:
        yield from rows
        return
    names = renamer(rename, none)
    for row in rows:
        row = replace(row, labels=(NONE,)) if row.labels == () else row
        labels = row.labels or sorted(row.votes, key=row.votes.__getitem__, reverse=True)[:1]
        if not labels or any(map(names, labels)):
            yield translated(row, names)


def renames_in(
    rows: Iterable[Row], rename: Renames, none: Sequence[str] = ()
) -> dict[str, str | None]:
    """Those whose old name is a label of these rows."""
    keys = _keys(rows, none) if rename else set()
    return {old: new for old, new in rename.items() if label_key(old, none) in keys}


def _keys(rows: Iterable[Row], none: Sequence[str]) -> set[str]:
    return {label_key(name, none) for each in _written(rows) for name in (each, *comma_parts(each))}


def _written(rows: Iterable[Row]) -> list[str]:
    return sorted({name for row in rows for name in spellings(row)})


def check_old_names(
    rows: Sequence[Row], rename: Renames, none: Sequence[str] = (), setting: str = "data.rename"
) -> None:
    """Refuse a name that no row has, as the label that was meant would stay as it is."""
    found = renames_in(rows, rename, none)
    for old in rename:
        if old not in found and (written := _written(rows)):
            hint = suggest(old, [name[:60] for name in written[:MOST_LISTED]])
            raise IcodleError(f'{setting}: no row has the label "{old}". {hint}')


def _check_new_names(rename: Renames, classes: Sequence[str], declared: bool) -> None:
    """Refuse a new name that is outside the `declared` classes, or else a misspelt form."""
    for old, new in rename.items():
        if not new or label_key(new) in (NONE, *map(label_key, classes if declared else ())):
            continue
        place = f'data.rename: "{old}" becomes "{new}", which is'
        if declared and find_form(new) not in set(map(find_form, classes)) - {None}:
            raise IcodleError(f"{place} not in data.classes. {suggest(new, classes)}")
        near = get_close_matches(column_key(new).replace(" ", "_"), FORMS, 1, MISSPELLING)
        if near and not find_form(new) and are_forms([*classes, *near]):
            raise IcodleError(
                f'{place} not a known label. Did you mean "{near[0]}"? If not, list every label '
                "in data.classes."
            )
