"""The set of labels, and the many ways to spell each."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache

from icodle.data.rows import Row
from icodle.data.tables import column_key
from icodle.errors import IcodleError, suggest
from icodle.forms import FORMS, are_forms, find_form, form_called

NONE = "none"
MAX_LABELS = 1_000
NONE_WORDS = {NONE, "no distortion", "no distortions", "undistorted", "not distorted"}


@dataclass(frozen=True)
class LabelSet:
    names: tuple[str, ...]
    has_none: bool
    """Whether a text can have no label at all."""

    @property
    def are_forms(self) -> bool:
        return are_forms(self.names)

    @property
    def classes(self) -> tuple[str, ...]:
        return (*self.names, NONE) if self.has_none else self.names


def main_class(row: Row) -> str:
    return row.labels[0] if row.labels else NONE


def _spellings(row: Row) -> tuple[str, ...]:
    return (*(row.labels or ()), *row.votes)


def _none_words(own: Iterable[str]) -> set[str]:
    return NONE_WORDS | {column_key(word) for word in own}


def _name_finder(labels: LabelSet, none: Iterable[str]) -> Callable[[str], str | None]:
    """From a spelling to its name in `labels`, or else to the form that it spells."""
    known = dict.fromkeys(_none_words(none), NONE) | {column_key(n): n for n in labels.names}
    forms = [find_form(name) for name in labels.names] if labels.are_forms else []

    def find(spelling: str) -> str | None:
        form = find_form(spelling)
        only = labels.names[forms.index(form)] if form and forms.count(form) == 1 else form
        return known.get(column_key(spelling)) or only

    return find


def _parts(spelling: str) -> list[str]:
    return [part.strip() for part in spelling.split(",") if part.strip()]


def find_labels(
    rows: Sequence[Row], classes: Sequence[str] = (), none: Iterable[str] = ()
) -> LabelSet:
    """The declared classes, or else the rows' labels: forms, or if most are not, the user's own."""
    none_words = _none_words(none)
    written = Counter(spelling for row in rows for spelling in _spellings(row))
    alone = {column_key(spelling) for spelling in written}
    counts: Counter[str] = Counter()
    for spelling, number in written.items():
        parts = _parts(spelling)
        is_list = any(column_key(part) in alone or find_form(part) for part in parts)
        counts.update(dict.fromkeys(parts if is_list else [spelling], number))
    has_none = any(row.labels == () for row in rows) or bool(none_words & alone)
    used = [name for name in classes or counts if column_key(name) not in none_words]

    commonest = {column_key(name): name for name in sorted(used, key=counts.__getitem__)}
    if are_forms(commonest):
        found = set(map(find_form, used))
        declared = dict.fromkeys(form_called(name) or name for name in used)
        return LabelSet(tuple(declared if classes else filter(found.__contains__, FORMS)), has_none)
    if len(commonest) > MAX_LABELS:
        raise IcodleError(
            f"{rows[0].source}: {len(commonest):,} different labels; the limit is "
            f"{MAX_LABELS:,}. Check that data.labels names the right column."
        )
    return LabelSet(tuple(used if classes else sorted(commonest.values())), has_none)


def spell_labels(rows: Iterable[Row], labels: LabelSet, none: Iterable[str] = ()) -> list[Row]:
    """The labelled rows, with every label and vote under its name in `labels`."""
    find = _name_finder(labels, none)

    @cache
    def names(spelling: str) -> tuple[str, ...]:
        name = find(spelling) or spelling
        if name in labels.classes:
            return (name,)
        if len(parts := _parts(spelling)) > 1:
            return tuple(name for part in parts for name in names(part))
        if name == NONE or name in FORMS:
            raise LookupError(f'the label "{name}" is not one that the model is trained on.')
        known = dict.fromkeys((*labels.names, *(FORMS if labels.are_forms else ())))
        hint = suggest(spelling.lower(), known)
        raise LookupError(
            f'unknown label "{spelling[:60]}". {hint} A new label goes in data.classes, and a '
            'word for "no label" in data.none.'
        )

    spelt = []
    for row in rows:
        if row.labels is None and not row.votes:
            continue
        try:
            votes: Counter = Counter()
            for spelling, number in row.votes.items():
                votes.update(dict.fromkeys(names(spelling), number))
            given = [name for spelling in row.labels or () for name in names(spelling)]
            if row.labels is None:
                given = [votes.most_common(1)[0][0]]
            own = tuple(name for name in dict.fromkeys(given) if name != NONE)
            if not own:
                names(NONE)
        except LookupError as error:
            raise IcodleError(f"{row.place}: {error}") from None
        spelt.append(replace(row, labels=own, votes=dict(votes)))
    return spelt


def keep_labels(
    rows: Iterable[Row], labels: LabelSet, keep: Iterable[str], none: Iterable[str] = ()
) -> tuple[LabelSet, list[Row]]:
    """The spelt rows whose main label is in `keep`, without their other labels and votes."""
    find = _name_finder(labels, none)
    kept = set()
    for spelling in keep:
        name = find(spelling)
        if name not in labels.classes:
            raise IcodleError(
                f'data.keep: no row has the label "{spelling}". {suggest(spelling, labels.classes)}'
            )
        kept.add(name)
    if len(kept) < 2:
        raise IcodleError("data.keep: a model needs two labels or more. List another, or none.")
    return LabelSet(tuple(name for name in labels.names if name in kept), NONE in kept), [
        replace(
            row,
            labels=tuple(name for name in row.labels or () if name in kept),
            votes={name: number for name, number in row.votes.items() if name in kept},
        )
        for row in rows
        if main_class(row) in kept
    ]
