"""The report as one page."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import date
from pathlib import Path

import numpy as np
from markupsafe import Markup

from icodle.data.dates import UNDATED
from icodle.data.posts.folders import list_folder
from icodle.files import relative_to_here
from icodle.forms import FORMS
from icodle.reports import highlight
from icodle.reports.marks import marks_of
from icodle.reports.pages import Block, Section, page
from icodle.reports.tables import Table
from icodle.reports.wording import CAVEAT, SUPPORT_NOTICE, overall
from icodle.trends import charts, tables, words
from icodle.trends.findings import MAX_DRAWN, Comparison, Findings
from icodle.trends.groups import NO_GROUP
from icodle.trends.tally import MAX_QUOTED, by_sentence, latest

_STYLE = str(highlight.STYLE) + Path(__file__).with_name("report.css").read_text(encoding="utf-8")
_ENTRY = Markup(
    '<b>{}</b><span class="icodle-text" dir="auto">{}</span><span class="icodle-note">{}</span>'
)


def report(found: Findings) -> str:
    metadata = found.metadata
    clouds = words.clouds(found.tally.samples, metadata)
    sections = [Section("Summary", [*_summary(found)]), Section("Support", [*_support(found)])]
    if len(found.everyone):
        sections += [
            Section("How often", [charts.prevalence(found), _overall(found)]),
            *(
                Section(f"By {each.grouping.title}", [*_groups(found, each, clouds)])
                for each in found.comparisons
            ),
            Section("Over time", [*_over_time(found)]),
            Section("Typical words", [*_typical_words(found, clouds)]),
            Section("Questions to ask", [*_questions(found)]),
        ]
    sections += [
        Section("Entries", [*_entries(found)])
        if metadata.is_diary
        else Section("People", [tables.people(found)]),
        Section("How to read this", [*_method(found)]),
    ]
    return page(
        _title(metadata.request.source, metadata.request.person), sections, _extent(found), _STYLE
    )


def _title(source: Path, person: str | None) -> str:
    """Clients' files often share a name, so it has their folders too, but no absolute path."""
    path = relative_to_here(source)
    parts = [part for part in path.parts if part not in ("..", path.anchor)]
    is_outside = len(parts) < len(path.parts)
    place = "/".join(parts[-3:] if is_outside else parts) or source.resolve().name
    return f"Trends: {person}, in {place}" if person else f"Trends: {place}"


def left_out(found: Findings) -> list[str]:
    """What the figures do not cover, in sentences."""
    metadata, tally, posts = found.metadata, found.tally, found.posts.capitalize()
    source = metadata.request.source
    others = list_folder(source, metadata.request.column).others if source.is_dir() else []
    counts = {
        # Not by name, which may be a title in the writer's own words.
        "Files of other types are left out": len(others),
        f"{posts} that could not be read, as the model knows too few of their words, are in no "
        "share": (~tally.read & ~tally.empty).sum(),
        f"Empty {found.posts} are in no share": tally.empty.sum(),
        f"{posts} with no date are left out of the figures over time": (
            (metadata.day == UNDATED).sum() * metadata.day.any()
        ),
        "Posts that name no writer count as one person": (
            (np.array(metadata.people) == "")[metadata.person].sum() * (not metadata.is_diary)
        ),
        "Speakers of one name count as one person in all files (give --user folder or --user file "
        "if they are not). Such names": metadata.shared_speakers,
        f"Rows of people under --min-posts {metadata.request.min_posts} are left out": (
            (~metadata.chosen).sum() * (metadata.request.person is None)
        ),
    } | {
        f'{posts} with no "{each.title}" are in none of its groups': (
            each.of_post == NO_GROUP
        ).sum()
        for each in metadata.groupings
    }
    return [f"{what}: {count:,}." for what, count in counts.items() if count]


def _extent(found: Findings) -> str:
    metadata = found.metadata
    extent = f"{found.posts.capitalize()}: {len(metadata.person):,}"
    if not metadata.is_diary:
        extent += f" · People: {len(metadata.people):,}"
    if len(days := metadata.day[metadata.day != UNDATED]):
        extent += f" · {date.fromordinal(days.min())} to {date.fromordinal(days.max())}"
    return f"{extent} · Model: {found.model.manifest.name}"


def _common(found: Findings) -> list[int]:
    labels = (measure for measure in found.order if measure in found.tally.labels)
    return [measure for measure in labels if found.overall.value[measure] > 0][:3]


def _summary(found: Findings) -> Iterator[Block]:
    share = found.overall.value
    whose = "the entries" if found.metadata.is_diary else "a person's posts, on average,"
    opening = "Nothing here could be read."
    if len(found.everyone):
        subject = "a distortion" if found.noun == "form" else "a label"
        if 0 in found.tally.labels:
            subject = f'"{found.name(found.order[0])}"'
        opening = f"{share[found.order[0]]:.0%} of {whose} may show {subject}."
    if len(found.tally.labels) > 1 and (common := _common(found)):
        listed = ", ".join(f"{found.name(measure)} ({share[measure]:.0%})" for measure in common)
        opening += f" Most common: {listed}."
    yield opening
    for comparison in filter(None, [*found.comparisons, found.change]):
        if comparison.effects and len(found.everyone):
            yield " ".join([_differences(found, comparison), *tables.caveats(found, comparison)])
    yield " ".join(left_out(found))
    yield CAVEAT if found.noun == "form" else "These are a model's guesses, and no diagnosis."


def _differences(found: Findings, comparison: Comparison) -> str:
    grouping = comparison.grouping
    clear = [
        (effect.p[measure], group, measure)
        for group, effect in comparison.effects.items()
        for measure in found.order
        if comparison.is_significant(group, measure)
    ]
    opening = "Over time" if comparison is found.change else f"By {grouping.title}"
    if not clear:
        return f"{opening}, no difference stands clear of chance."

    def phrase(group: int, measure: int) -> str:
        own, other = (comparison.means[g].value[measure] for g in (group, grouping.reference))
        if comparison is found.change:
            return f"{found.name(measure)} went from {other:.0%} to {own:.0%}"
        return (
            f'{found.name(measure)} is {own:.0%} in "{grouping.names[group]}" and '
            f'{other:.0%} in "{grouping.names[grouping.reference]}"'
        )

    listed = "; ".join(phrase(group, measure) for _, group, measure in sorted(clear)[:3])
    return f"{opening}, the clearest differences: {listed}."


def _support(found: Findings) -> Iterator[Block]:
    risk = found.tally.risk
    if risk.any():
        yield Markup('<span class="icodle-support">{}</span>').format(SUPPORT_NOTICE)
        writers = f", by {len(set(found.metadata.person[risk])):,} of the people"
        yield (
            f"Such words may be in {risk.sum():,} of the {found.posts}"
            f"{writers * (not found.metadata.is_diary)}. They are never counted as a distortion."
        )
        yield _latest_risk(found) if found.metadata.is_diary else tables.risk(found)


def _latest_risk(found: Findings) -> str:
    posts = [
        post for post in latest(found.metadata, len(found.tally.risk)) if found.tally.risk[post]
    ]
    return f"The latest: {'; '.join(tables.entry_name(found, post) for post in posts[:-11:-1])}."


def _overall(found: Findings) -> Table:
    caption = f"The intervals count {found.units}, and leave out the model's own mistakes."
    if by_sentence(found.model):
        caption += (
            f" Longer {found.posts} have more chances to show something; the last row, a share of "
            "sentences, allows for that."
        )
    return replace(tables.overall(found), caption=caption)


def _groups(
    found: Findings, comparison: Comparison, clouds: dict[words.Key, words.Cloud]
) -> Iterator[Block | None]:
    grouping = comparison.grouping
    yield from charts.by_group(found, comparison)
    yield tables.means(found, comparison)
    yield tables.effects(found, comparison)
    if drawn := _clouds(clouds, {name: (grouping.title, name) for name in grouping.names}):
        yield (
            "The words that each group's marked text uses more than the other groups' does. "
            "Groups that are alike still differ in some words, by chance."
        )
        yield drawn


def _over_time(found: Findings) -> Iterator[Block | None]:
    if found.change:
        yield charts.timeline(found)
        yield from (charts.timeline(found, comparison) for comparison in found.comparisons)
        yield charts.calendar(found)
        yield tables.change(found, found.change)


def _typical_words(found: Findings, clouds: dict[words.Key, words.Cloud]) -> Iterator[Block]:
    measures = [found.tally.measures[measure] for measure in found.order]
    keys = {} if measures[0].is_label else {measures[0].name: words.MARKED}
    keys |= {measure.name: ("", measure.key) for measure in measures if measure.is_label}
    rule = (
        "everyday words from a fixed list, used in two entries or more"
        if words.has_few_writers(found.metadata)
        else "words that three people or more used in that way"
    )
    drawn = _clouds(clouds, keys)
    yield (
        f"{'' if drawn else 'There is too little marked text for clouds. '}"
        f"To keep names private, a cloud holds only {rule}. "
        f"The larger a word, the more it sets that {found.noun} apart."
    )
    yield drawn


def _clouds(clouds: dict[words.Key, words.Cloud], keys: dict[str, words.Key]) -> Markup:
    chosen = [(title, clouds[key]) for title, key in keys.items() if key in clouds]
    return Markup().join(charts.cloud(*each) for each in chosen[:MAX_DRAWN])


def _questions(found: Findings) -> Iterator[Block]:
    for measure in _common(found) if found.metadata.is_diary and found.noun == "form" else ():
        if not (form := FORMS.get(found.tally.measures[measure].key)):
            continue
        asked = Markup("<br>").join(Markup("<i>{}</i>").format(each) for each in form.questions)
        tag = highlight.tag(form.key, found.model.labels)
        yield Markup("{} {}<br>{}").format(tag, form.definition, asked)


def _entries(found: Findings) -> Iterator[Block]:
    if not found.tally.quoted:
        yield tables.entries(found)
        return
    posts, which = tables.listed(found, MAX_QUOTED)
    yield f"This report quotes the entries, so keep it as private as they are. {which}"
    for post in posts:
        text, analysis = found.tally.quoted[post]
        marked = highlight.highlight(text, marks_of(analysis))
        yield _ENTRY.format(tables.entry_name(found, post), marked, overall(analysis))


def _method(found: Findings) -> Iterator[Block]:
    how = (
        "any of its sentences is marked with it"
        if by_sentence(found.model)
        else "the model says so"
    )
    yield (
        f"A text shows a {found.noun} if {how}. Shares are of the {found.posts} that could be "
        "read. The intervals leave out the model's own mistakes, which may differ between writers."
    )
    if not found.metadata.is_diary:
        yield "Each person counts once, however much they wrote."
    elif not any(found.metadata.people):
        yield (
            "No column names the writers, so this is read as one person's diary, and intervals "
            "count entries. If several people wrote it, name their column with --user."
        )
    if not found.metadata.day.any() and not found.metadata.request.no_dates:
        yield "No dates were found. If a column has them, name it with --date to see changes."
    forms = [FORMS[label] for label in found.model.labels if label in FORMS]
    if forms and found.noun == "form":
        yield Table(["Form", "Meaning"], [(form.name, form.definition) for form in forms])
