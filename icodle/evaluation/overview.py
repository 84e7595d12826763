"""What the data looks like: its splits, classes, lengths and frequent words."""

from collections import Counter

import numpy as np
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from icodle.data.dataset import Dataset
from icodle.data.labels import main_class
from icodle.data.rows import Row
from icodle.evaluation.charts import MAX_CLASSES
from icodle.forms import display_name
from icodle.reports.charts import Chart, new_figure, short_label, styled
from icodle.reports.tables import Cell, Table
from icodle.text.privacy import spellable
from icodle.text.settings import TextSettings

FREQUENT_WORDS = 12


def class_counts(dataset: Dataset) -> Table:
    counts = [Counter(map(main_class, rows)) for rows in dataset.parts.values()]
    rows: list[list[Cell]] = [
        [display_name(name), *(each[name] for each in counts)] for name in dataset.labels.classes
    ]
    rows.append(["all rows", *(each.total() for each in counts)])
    sources = {part: {row.source: None for row in own} for part, own in dataset.parts.items()}
    origins = "; ".join(f"{part} from {', '.join(names)}" for part, names in sources.items())
    return Table(["class", *dataset.parts], rows, f"Rows, by their main label: {origins}.")


def left_out(dataset: Dataset, unused: int) -> str:
    counts = {
        "Rows left out for a blank label": dataset.unlabelled,
        "Rows left out for a dropped label": dataset.dropped,
        "Rows left out for sharing a group or text with dev or test": dataset.withheld,
        "Long training rows left out for want of a span": unused,
    }
    counted = (f"{which}: {count:,}." for which, count in counts.items() if count)
    return " ".join([*dataset.skipped, *counted])


@styled
def overview(dataset: Dataset, text: TextSettings) -> Chart:
    figure, frequent = new_figure(9.6, 3.2), _frequent_words(dataset.train, text)
    balance, lengths, *words = figure.subplots(1, 3 if frequent else 2)
    classes = Counter(map(main_class, dataset.train)).most_common(MAX_CLASSES)
    for axes, counts in zip((balance, *words), (classes, frequent), strict=False):
        names = [short_label(name) if axes is balance else name[:24] for name, _ in counts]
        axes.barh(range(len(counts)), [count for _, count in counts])
        axes.set_yticks(range(len(counts)), names)
        axes.invert_yaxis()
        axes.grid(False, axis="y")
    sizes = np.array([len(row.text.split()) for row in dataset.train])
    longest = int(np.quantile(sizes, 0.99)) + 1
    step = longest // 40 + 1
    lengths.hist(sizes.clip(max=longest), np.arange(-0.5, longest + step, step).tolist())
    balance.set(title="Classes", xlabel="rows")
    lengths.set(title="Lengths", xlabel="words", ylabel="rows")
    for axes in words:
        axes.set(title="Frequent words", xlabel="rows")
    caption = "The training rows. The last bar of lengths includes all longer texts."
    if not text.public:
        caption += f" Frequent words are shown only if {text.min_count} known writers used them."
    return Chart(figure, caption)


def _frequent_words(rows: list[Row], text: TextSettings) -> list[tuple[str, int]]:
    """Reports get shared, so like a vocabulary this spells only what several writers used."""
    tokens = text.rules.tokenize([row.text for row in rows])
    shared = sorted(spellable(tokens, [row.writer for row in rows], text))
    counts = Counter(word for each in tokens for word in set(each))
    words = [w for w in shared if w[1:].isalpha() and w.lower() not in ENGLISH_STOP_WORDS]
    return Counter({word: counts[word] for word in words}).most_common(FREQUENT_WORDS)
