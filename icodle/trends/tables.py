"""The report's tables."""

from datetime import date

import numpy as np

from icodle.data.dates import UNDATED
from icodle.reports.tables import MISSING, Cell, NumberText, Table, percent, with_interval
from icodle.reports.wording import SEE_SUPPORT
from icodle.trends.findings import Comparison, Findings
from icodle.trends.prevalence import Interval, shares
from icodle.trends.tally import SENTENCES, latest

MAX_LISTED = 30
SMALL_GROUP = 10
NO_NAME = "(no name)"


def overall(found: Findings) -> Table:
    columns = found.tally.shown.sum(axis=0), (found.everyone.values > 0).sum(axis=0)
    counted = found.tally.marked_sentences.sum()
    rows = [
        (
            found.name(m),
            _share(found.overall, m),
            int(counted if found.tally.measures[m] == SENTENCES else columns[0][m]),
            *([] if found.metadata.is_diary else [int(columns[1][m])]),
        )
        for m in found.order
    ]
    header = ["", "Share (95% interval)", "Count", *["People"] * (not found.metadata.is_diary)]
    return Table(header, rows)


def means(found: Findings, comparison: Comparison) -> Table:
    samples = comparison.samples
    counts = {found.units: map(len, samples), found.posts: (int(s.posts.sum()) for s in samples)}
    rows: list[list[Cell]] = [[name.capitalize(), *cells] for name, cells in counts.items()]
    rows += [[found.name(m), *(_share(i, m) for i in comparison.means)] for m in found.order]
    caption = f"Mean shares, with 95% intervals that count {found.units}."
    return Table(["", *comparison.grouping.names], rows, caption)


def effects(found: Findings, comparison: Comparison) -> Table | None:
    def cell(group: int, measure: int) -> NumberText | None:
        g = _written(comparison.effects[group].hedges_g, measure, "{:+z.2f} ({:z.2f} to {:z.2f})")
        return NumberText(f"★ {g or MISSING}") if comparison.is_significant(group, measure) else g

    names, groups = comparison.grouping.names, list(comparison.effects)
    if not groups:
        return None
    return Table(
        ["", *(names[group] for group in groups)],
        [[found.name(m), *(cell(group, m) for group in groups)] for m in found.order],
        f'Effect sizes against "{names[comparison.grouping.reference]}": Hedges\' g, with 95% '
        f"intervals that count {found.units}. About 0.2 is small, 0.5 medium and 0.8 large. "
        "A ★ stands even after allowing for the number of comparisons in this table. "
        "There is no g where the members of each group are all alike, or fewer than two.",
        caveats=caveats(found, comparison),
    )


def change(found: Findings, comparison: Comparison) -> Table:
    def row(m: int) -> list[Cell]:
        points = _written(comparison.effects[1].difference, m, "{:+z.1f} ({:z.1f} to {:z.1f})", 100)
        clear = "clear" if comparison.is_significant(1, m) else ""
        return [found.name(m), *(percent(i.value[m]) for i in comparison.means), points, clear]

    return Table(
        ["", *comparison.grouping.names, "Change in points (95% interval)", ""],
        [row(m) for m in found.order],
        f"The earlier half of the {found.posts} and the later half. A change that is not marked "
        "as clear may well be chance.",
        caveats=caveats(found, comparison),
    )


def caveats(found: Findings, comparison: Comparison) -> list[str]:
    notes = []
    if found.metadata.is_diary:
        notes.append(
            "Entries are taken as independent. Where a mood lasts for many entries, a difference "
            "is less sure than it looks."
        )
    if min(map(len, comparison.samples)) < SMALL_GROUP:
        notes.append(
            f"With under {SMALL_GROUP} {found.units} on a side, even a large gap may not be clear."
        )
    return notes


def people(found: Findings) -> Table:
    each = shares(found.tally, found.metadata.person)
    rows = [
        [
            found.metadata.people[each.units[row]] or NO_NAME,
            int(each.posts[row]),
            *(NumberText(f"{share:.0%}") for share in each.values[row, found.drawn]),
        ]
        for row in np.argsort(-each.posts, kind="stable")[:MAX_LISTED]
    ]
    whose = f"The {MAX_LISTED} of {len(each):,} who wrote most. " * (len(each) > MAX_LISTED)
    caption = f"{whose}Everyone is in prevalence.csv. A share of a few posts says little."
    return Table(["Person", "Posts read", *map(found.name, found.drawn)], rows, caption)


def entries(found: Findings) -> Table:
    tally = found.tally

    def findings(post: int) -> str:
        names = [found.name(m) for m in found.order if m in tally.labels and tally.shown[post, m]]
        names = names or ["Unsure which"] * bool(tally.shown[post].any())
        names += [SEE_SUPPORT] * bool(tally.risk[post])
        unread = "(empty)" if tally.empty[post] else "(could not be read)"
        return ", ".join(names) or ("" if tally.read[post] else unread)

    posts, which = listed(found, MAX_LISTED)
    rows = [[entry_name(found, post), findings(post)] for post in reversed(posts)]
    caption = "--show-text puts the entries' words in the report, highlighted."
    return Table(["Entry", "May show"], rows, caption, caveats=[which] * bool(which))


def listed(found: Findings, limit: int) -> tuple[list[int], str]:
    """The entries for a list, the oldest first, and a sentence if they are not all."""
    every, risk = latest(found.metadata, len(found.tally.risk)), found.tally.risk
    posts = [post for post in every[:-limit] if risk[post]] + every[-limit:]
    earlier = ", and every earlier one that may be about suicide or self-harm" * (
        len(posts) > limit
    )
    which = f"These are the latest {limit:,} of {len(every):,} entries{earlier}."
    return posts, which * (len(posts) < len(every))


def risk(found: Findings) -> Table:
    metadata, posts = found.metadata, np.flatnonzero(found.tally.risk)
    counts, written = np.bincount(metadata.person[posts]), np.bincount(metadata.person)
    most = np.argsort(-counts, kind="stable")[:10]
    rows = [(metadata.people[p] or NO_NAME, counts[p], written[p]) for p in most if counts[p]]
    writers = int(np.count_nonzero(counts))
    whose = f"The {len(rows)} of {writers:,} with the most such posts. " * (writers > len(rows))
    caption = f"{whose}Everyone is in prevalence.csv, under risk_posts."
    return Table(["Person", "Such posts", "All posts"], rows, caption)


def entry_name(found: Findings, post: int) -> str:
    """Never a file's name or a row's id, which may be a title in the writer's own words."""
    day = found.metadata.day[post]
    return f"Entry {post + 1:,}" if day == UNDATED else f"{date.fromordinal(day):%a %Y-%m-%d}"


def _share(interval: Interval, measure: int) -> NumberText | None:
    return _written(interval, measure, "{:.1f}% ({:.1f}–{:.1f})", 100)


def _written(interval: Interval, measure: int, form: str, scale: int = 1) -> NumberText | None:
    ends = interval.value, interval.low, interval.high
    return with_interval(form, *(scale * each[measure] for each in ends))
