"""The set of labels, and the many ways to spell each."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache

from icodle.data.rows import Row
from icodle.data.tables import column_key
from icodle.errors import IcodleError, suggest
from icodle.forms import FORMS, are_forms, find_form, form_called, letters_of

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


def spellings(row: Row) -> tuple[str, ...]:
    return (*((NONE,) if row.labels == () else row.labels or ()), *row.votes)


def label_key(spelling: str, none: Iterable[str] = ()) -> str:
    """The same for spellings of one name, such as "Fortune-telling" and "fortune telling"."""
    if (key := column_key(spelling)) in _none_words(none):
        return NONE
    return form_called(spelling) or (letters_of(spelling) if find_form(spelling) else key)


def translated(row: Row, names: Callable[[str], Iterable[str]]) -> Row:
    """With each label, vote and rating under its `names`, of which it may have several or none."""

    def each(labels: Iterable[str]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(name for label in labels for name in names(label)))

    votes: Counter = Counter()
    for label, number in row.votes.items():
        votes.update(dict.fromkeys(names(label), number))
    return replace(
        row,
        labels=row.labels and each(row.labels),
        votes=dict(votes),
        ratings=tuple(filter(None, map(each, row.ratings))),
    )


def _none_words(own: Iterable[str]) -> set[str]:
    return NONE_WORDS | {column_key(word) for word in own}


def _name_finder(labels: LabelSet, none: Iterable[str]) -> Callable[[str], str | None]:
    """From a spelling to its name in `labels`, or else to the form that it spells."""
    known = {label_key(name): name for name in labels.names}
    known |= dict.fromkeys(_none_words(none), NONE) | {column_key(n): n for n in labels.names}
    forms = [find_form(name) for name in labels.names] if labels.are_forms else []

    def find(spelling: str) -> str | None:
        if name := known.get(column_key(spelling)) or known.get(label_key(spelling)):
            return name
        form = find_form(spelling)
        if not form or forms.count(form) != 1:
            return form if form in labels.names or form not in forms else None
        # Two narrower names for one form, such as mind reading and fortune telling, differ.
        only = labels.names[forms.index(form)]
        return only if form_called(only) or form_called(spelling) else None

    return find


def comma_parts(spelling: str) -> list[str]:
    return [part.strip() for part in spelling.split(",") if part.strip()]


def find_labels(
    rows: Sequence[Row],
    classes: Sequence[str] = (),
    none: Iterable[str] = (),
    chosen: Iterable[str] = (),
) -> LabelSet:
    """The declared classes, or else the rows' labels: forms, or if most are not, the user's own.

    Names that the user has `chosen` are kept as they are, even beside forms.
    """
    none_words = _none_words(none)
    written = Counter(spelling for row in rows for spelling in spellings(row))
    alone = {column_key(spelling) for spelling in written}
    counts: Counter[str] = Counter()
    for spelling, number in written.items():
        parts = comma_parts(spelling)
        is_list = any(column_key(part) in alone or find_form(part) for part in parts)
        counts.update(dict.fromkeys(parts if is_list else [spelling], number))
    has_none = bool(none_words & alone)
    used = [name for name in classes or counts if column_key(name) not in none_words]

    commonest = {column_key(name): name for name in sorted(used, key=counts.__getitem__)}
    own = {column_key(name): name for name in chosen if column_key(name) in commonest}
    commonest |= own
    if are_forms(commonest):
        declared = used if classes else own.values()
        kept = {label_key(name): form_called(name) or name for name in declared}
        found = {find_form(name) for name in used if label_key(name) not in kept}
        found |= set() if classes else set(kept.values())
        forms = [form for form in FORMS if form in found]
        return LabelSet(tuple(dict.fromkeys([*forms, *kept.values()])), has_none)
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
        if len(parts := comma_parts(spelling)) > 1:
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
            new = translated(row, names)
            given = (
                [max(new.votes, key=new.votes.__getitem__)] if new.labels is None else new.labels
            )
            if not (own := tuple(name for name in given if name != NONE)):
                names(NONE)
        except LookupError as error:
            raise IcodleError(f"{row.place}: {error}") from None
        spelt.append(replace(new, labels=own))
    return spelt


def keep_labels(
    rows: Iterable[Row], labels: LabelSet, keep: Iterable[str], none: Iterable[str] = ()
) -> tuple[LabelSet, list[Row]]:
    """The spelt rows whose main label is in `keep`, without their other labels and votes."""
    find = _name_finder(labels, none)
    kept: set[str] = set()
    for spelling in keep:
        name = find(spelling)
        if not name or name not in labels.classes:
            raise IcodleError(
                f'data.keep: no row has the label "{spelling}". {suggest(spelling, labels.classes)}'
            )
        kept.add(name)
    if len(kept) < 2:
        raise IcodleError("data.keep: a model needs two labels or more. List another, or none.")
    return LabelSet(tuple(name for name in labels.names if name in kept), NONE in kept), [
        translated(row, lambda name: kept & {name}) for row in rows if main_class(row) in kept
    ]
