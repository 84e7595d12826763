"""The files and named data that an experiment reads."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from icodle.data.sources import no_such_file
from icodle.errors import IcodleError
from icodle.experiments.plan import Plan
from icodle.experiments.schema import Experiment
from icodle.files import visible_files
from icodle.inference import manifest


def sources(experiment: Experiment) -> dict[str, str | tuple[str, ...]]:
    """Each setting that can name a file, by its dotted key."""
    data, distillation = experiment.data, experiment.distillation
    found = {
        "data.train": data.train,
        "data.dev": data.dev,
        "data.test": data.test,
        "embedding.source": experiment.embedding.source,
        "start_from": experiment.start_from,
        "second_stage.source": experiment.second_stage and experiment.second_stage.source,
        "distillation.unlabelled": distillation and distillation.unlabelled,
    }
    if distillation and isinstance(distillation.teacher, str):
        found["distillation.teacher"] = distillation.teacher
    elif distillation:
        teacher = Plan({"data": data.model_dump()} | dict(distillation.teacher))  # type: ignore[arg-type]
        found |= {
            f"distillation.teacher.{key}": value
            for key, value in sources(teacher.experiment).items()
            if not key.startswith("data.")
        }
    return {key: value for key, value in found.items() if value}  # type: ignore[misc]


def each_source(experiment: Experiment, without: tuple[str, ...] = ()) -> Iterator[str]:
    """`without` has the beginnings of keys to leave out."""
    for key, value in sources(experiment).items():
        if not key.startswith(without):
            yield from [value] if isinstance(value, str) else value


def stored_at(source: str) -> Path | None:
    """The file or folder behind a source: for `a.zip/b.txt`, the archive. A name has none."""
    path = Path(source.removeprefix("hf:"))
    if not path.is_absolute():
        return None
    return path if path.exists() else next((each for each in path.parents if each.is_file()), None)


def explain_missing(plans: Sequence[Plan]) -> None:
    """Stop for a file that every run lacks, with the comment that may say where it comes from.

    Where the experiment has none, the file's own reader says all that there is to say.
    """
    if not plans[0].comment:
        return
    each = [list(_missing(plan.experiment)) for plan in plans]
    for source in each[0]:
        if all(source in others for others in each):
            comment = f"{plans[0].place} says:\n{plans[0].comment}"
            raise IcodleError(f"{no_such_file(source)}\n{comment}")


def _missing(experiment: Experiment) -> Iterator[str]:
    unread = () if experiment.model.reads_embedding else ("embedding.",)
    sources = each_source(experiment, without=unread)
    return (source for source in sources if Path(source).is_absolute() and not stored_at(source))


def files_in(path: Path) -> dict[str, Path]:
    """A file, or those under a folder, by names that begin with its own.

    Of a model's folder, which may also hold the user's notes and data, only what `load` reads.
    """
    found = visible_files(path) if path.is_dir() else [path]
    if (path / manifest.FILE).is_file():
        from icodle.inference.folder import read_manifest

        needed = {path / name for name in (manifest.FILE, *read_manifest(path).files)}
        found = [each for each in found if each in needed]
    return {each.relative_to(path.parent).as_posix(): each for each in found}
