"""The tables, figures and page of a search."""

import textwrap
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from statistics import fmean, stdev

from icodle import progress
from icodle.data.dataset import load_dataset
from icodle.evaluation.confidence import CONFIDENCE
from icodle.evaluation.destination import REPORT, write
from icodle.evaluation.summaries import data_caveats
from icodle.experiments.executors import Failure
from icodle.experiments.schema import Experiment
from icodle.experiments.search_settings import Range
from icodle.experiments.tuning.scores import Scores
from icodle.experiments.tuning.space import Space, as_yaml, values_of
from icodle.experiments.tuning.trials import Trial
from icodle.files import write_files
from icodle.output.columns import aligned
from icodle.reports.charts import COLOURS, GREY, Chart, new_figure, styled
from icodle.reports.pages import Section, page
from icodle.reports.tables import Cell, NumberText, Table

_METHODS = {
    "one_at_a_time": "One setting at a time",
    "random": "Random search",
    "bayesian": "Bayesian search",
    "hyperband": "Hyperband",
}


@dataclass(frozen=True)
class Report:
    experiment: Experiment
    space: Space
    _ended: list[Trial] = field(default_factory=list)

    @property
    def metrics(self) -> list[str]:
        return list(dict.fromkeys([self.experiment.search.metric, "macro_f1", "accuracy"]))

    @property
    def scored_on(self) -> str:
        search, folds = self.experiment.search, self.experiment.search_folds
        rows = f"{folds} folds of the training rows" if folds else "dev data"
        return f"{rows}, with {search.seeds} seeds" if search.seeds > 1 else rows

    def show_progress(self, trial: Trial, first: bool) -> None:
        """A terminal's table is drawn afresh, and a log's gains a line."""
        self._ended.append(trial)
        if progress.is_watched():
            self._redraw()
        else:
            self._log(trial, first)
        if trial.failure:
            progress.note(f"Trial {trial.number} failed: {trial.failure}")

    def _redraw(self) -> None:
        """As many of the latest trials as fit, with the highest score so far in bold."""
        header, ended = self._progress_header(self._ended[0]), self._ended
        short = [name.rpartition(".")[2] for name in header]
        header = short if len(set(short)) == len(short) else header
        width, height = progress.console.size
        scored = [trial for trial in ended if not trial.failure]
        best = max(scored, key=lambda trial: trial.mean(self.metrics[0]) or 0, default=None)
        blocks = len(Table(header, list(map(self._progress_row, ended[-height:]))).blocks(width))
        latest = ended[-max(1, (height - 2) // blocks - 4) :]
        latest = [best, *latest] if best and best not in latest else latest
        rows = list(map(self._progress_row, latest))
        table = Table(header, rows, best=latest.index(best) if best else None)
        progress.redraw(*(part for block in table.blocks(width) for part in (block, "")))

    def _log(self, trial: Trial, first: bool) -> None:
        header = self._progress_header(trial)
        # Each line is aligned with the widest cells that may come, and so with all the others.
        widest = [max(map(as_yaml, values_of(self.space.get(n, [0]))), key=len) for n in header]
        heading, _, row = aligned([header, widest, self._progress_row(trial)], range(len(header)))
        progress.note(f"{heading}\n{row}" if first else row)

    def _progress_header(self, trial: Trial) -> list[str]:
        return ["trial", *trial.changes, self.metrics[0], "seconds"]

    def _progress_row(self, trial: Trial) -> list[str]:
        seconds = sum(outcome.seconds for outcome in trial.outcomes.values())
        score = "failed" if trial.failure else f"{trial.mean(self.metrics[0]):.3f}"
        timing = "" if trial.failure else "resumed" if trial.resumed else f"{seconds:.1f}"
        settings = map(as_yaml, trial.changes.values())
        return [NumberText(trial.number), *settings, NumberText(score), NumberText(timing)]

    def trials_table(self, trials: list[Trial], winner: Trial | None = None) -> Table:
        """It holds no timings, so that the same search always gives the same table."""
        header = ["trial", *trials[0].changes, *self.metrics, "sd", "best_epoch", "status", "error"]
        rows = [self._row(trial, trial is winner) for trial in trials]
        caption = f"Scored on {self.scored_on}."
        if any(len(trial.runs) > 1 for trial in trials):
            caption += f" sd is the spread of {self.metrics[0]} over runs."
        if not winner:
            return Table(header, rows, caption)
        caption += " The best of many scores flatters, so quote the test score."
        caveats = [*self._passed_over(trials, winner)]
        return Table(header, rows, caption, trials.index(winner), caveats)

    def _passed_over(self, trials: list[Trial], winner: Trial) -> Iterator[str]:
        """Why the winner is not the trial with the highest mean, if it is not."""
        means = {each: fmean(s) for each in trials if (s := each.scores(self.metrics[0]))}
        top = max(means, key=means.__getitem__)
        if means[top] > means[winner]:
            over = "folds" if self.experiment.search_folds else "seeds"
            yield (
                f"Trial {top.number} has a higher mean ({means[top]:.3f}) than trial "
                f"{winner.number} ({means[winner]:.3f}), which is marked best, but its lead may "
                "be chance. A value displaces the current one only if a paired t-test over the "
                f"{over} puts its gain above zero with {CONFIDENCE:.0%} confidence."
            )

    def _row(self, trial: Trial, won: bool) -> list[Cell]:
        scores = trial.scores(self.metrics[0])
        epochs = [each.best_epoch for each in trial.outcomes.values() if each.best_epoch]
        return [
            trial.number,
            *map(as_yaml, trial.changes.values()),
            *map(trial.mean, self.metrics),
            stdev(scores) if len(scores) > 1 else None,
            round(fmean(epochs)) if epochs and scores else None,
            "failed" if trial.failure else "best" if won else "ok",
            trial.failure,
        ]

    def test_table(self, untuned: Scores | Failure, tuned: Scores) -> Table:
        rows: list[list[Cell]] = [
            [name, *map(getattr(result, "measures", {}).get, self.metrics)]
            for name, result in (("untuned", untuned), ("tuned", tuned))
        ]
        caption = "On the test split, which no trial read. Untuned is the experiment as written."
        if isinstance(untuned, Failure):
            caption += f" It failed: {untuned.message}"
        caveats = data_caveats(load_dataset(self.experiment.data))
        metric = self.metrics[0]
        before, after = (getattr(each, "measures", {}).get(metric) for each in (untuned, tuned))
        if before is not None and after is not None and before != after:
            caveats.append(
                f"The {'untuned' if before > after else 'tuned'} model did better on the test "
                f"split, by {abs(after - before):.3f} in {metric}. Each was trained once, and a "
                "small gap may be chance: `icodle compare` can test it."
            )
        return Table(["model", *self.metrics], rows, caption, caveats=caveats)

    def write(
        self, folder: Path, trials: list[Trial], winner: Trial, tested: Table, remark: str | None
    ) -> None:
        charts = {key: self._chart(key, trials, winner) for key in self.space}
        table = self.trials_table(trials, winner)
        settings = [[key, as_yaml(value)] for key, value in winner.changes.items()]
        chosen = Table(["setting", "value"], settings, caveats=table.caveats)
        sections = [
            Section("Result", [remark, tested, chosen]),
            Section("Settings", list(charts.values())),
            Section("Trials", [table.without_empty_columns()]),
        ]
        method = _METHODS[self.experiment.search.method]
        subtitle = f"{method}: {len(trials)} trials, by {self.metrics[0]} on {self.scored_on}."
        subtitle += f" Data: {', '.join(Path(each).name for each in self.experiment.data.train)}."
        table.write_csv(folder / "trials.csv")
        for key, chart in charts.items():
            write_files(folder, {f"figures/{Path(key).name}.png": chart.image("png")})
        write(folder / REPORT, page(f"Tuning {self.experiment.name}", sections, subtitle))

    @styled
    def _chart(self, key: str, trials: list[Trial], winner: Trial) -> Chart:
        metric, dimension = self.metrics[0], self.space[key]
        caption = f"{key}, in every trial."
        every = [score for trial in trials for score in trial.scores(metric)]
        margin = max(0.005, (max(every) - min(every)) / 8)
        if self.experiment.search.method == "one_at_a_time":
            trials, dimension = _stage(key, trials), values_of(dimension)
            caption = f"{key}, with the other settings held as they were at that step."
        figure = new_figure(height=2.8)
        axes = figure.subplots(subplot_kw={"xlabel": key, "ylabel": metric})
        # One scale for all, so that a setting which matters little looks it.
        axes.set_ylim(min(every) - margin, max(every) + margin)
        if not isinstance(dimension, Range):
            names = [
                textwrap.fill(as_yaml(each), max(9, 50 // len(dimension))) for each in dimension
            ]
            axes.set_xticks(range(len(names)), names, rotation=90 if len(names) > 7 else 0)
            axes.set_xlim(-0.5, len(names) - 0.5)
        elif dimension.log:
            axes.set_xscale("log")
            ticks = values_of(dimension)
            axes.set_xticks(ticks, map(as_yaml, ticks))
            axes.minorticks_off()
        for trial in trials:
            value, scores = trial.changes[key], trial.scores(metric)
            x = value if isinstance(dimension, Range) else dimension.index(value)
            if scores:
                colour = COLOURS[1] if value == winner.changes[key] else COLOURS[0]
                axes.plot([x] * len(scores), scores, ".", color=GREY)
                axes.plot(x, fmean(scores), "o", color=colour)
            else:
                axes.plot(x, 0.04, "x", color=GREY, transform=axes.get_xaxis_transform())
        caption += " The chosen value is orange."
        caption += " Grey dots are single runs." if len(winner.runs) > 1 else ""
        caption += " A cross is a failure." if any(each.failure for each in trials) else ""
        return Chart(figure, caption)


def _stage(key: str, trials: list[Trial]) -> list[Trial]:
    """The most trials that differ in this key alone; of several passes, the last."""
    groups = defaultdict(list)
    for trial in trials:
        groups[repr(trial.changes | {key: None})].append(trial)
    return max(reversed(groups.values()), key=len)
