"""Reading, varying and writing experiment files."""

import io
import os
from collections.abc import Iterable, Mapping
from copy import deepcopy
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import takewhile
from pathlib import Path
from typing import Any, get_args

from pydantic import BaseModel, TypeAdapter, ValidationError
from ruamel.yaml import YAML

from icodle.decoding import open_text
from icodle.errors import IcodleError, suggest
from icodle.experiments.inheritance import ADJUSTABLE, UNUSED_EMBEDDING, inherited
from icodle.experiments.parsing import parse
from icodle.experiments.schema import Experiment
from icodle.file_types import TABLES, WORKBOOKS
from icodle.models.registry import DEFAULT_TYPE, model_types
from icodle.settings import Source, split_source

MODEL_TYPES = model_types()
MAX_BYTES = 1_000_000
TEACHER = "distillation.teacher"
TEACHER_KEYS = ("model", "embedding", "text", "training", "seed", "start_from")
_SOURCE: TypeAdapter[str] = TypeAdapter(Source)
# The sections that defaults are written into, which would hide a value of the wrong kind.
_EXAMPLES = {
    "data": "train: thoughts.csv",
    "text": "min_count: 3",
    "embedding": "source: random",
    "model": f"type: {DEFAULT_TYPE}",
    "training": "epochs: 5",
}
Changes = Iterable[str] | Mapping[str, Any]
"""`KEY=VALUE` assignments, or values by their dotted keys."""


@dataclass(frozen=True)
class Plan:
    """An experiment as its author wrote it, so that defaults follow whatever is varied."""

    written: dict[str, Any]
    folder: Path = field(default_factory=Path.cwd)
    """What its paths are relative to."""
    place: str = "experiment"
    lines: dict[str, int] = field(default_factory=dict)
    mixed_types: bool = False
    """Whether the model's type is varied, so that each type takes the settings that it has."""
    prefix: str = ""
    """Where in the file these settings stand, if not at the top."""
    comment: str = ""
    """The lines of comment that open the file."""

    def vary(self, changes: Mapping[str, Any]) -> "Plan":
        """With new values for dotted keys, such as `model.filters`."""
        written = deepcopy(self.written)
        for key, value in changes.items():
            *sections, last = _names(key)
            holder = written
            for name in sections:
                # A copy, as a YAML alias may have put this very section elsewhere too.
                holder[name] = dict(holder[name]) if isinstance(holder.get(name), dict) else {}
                holder = holder[name]
            holder[last] = deepcopy(value)
        lines = {key: line for key, line in self.lines.items() if key not in changes}
        return replace(self, written=written, lines=lines)

    def value(self, key: str) -> Any:
        """What was written for a dotted key, or None."""
        found: Any = self.written
        for name in key.split("."):
            found = found.get(name) if isinstance(found, dict) else None
        return found

    @cached_property
    def experiment(self) -> Experiment:
        """Checked, with every default filled in and every path absolute."""
        base = self._base()
        experiment = self._checked(base)
        if base:
            self._refuse_changes_to(base, experiment)
        if experiment.distillation and isinstance(experiment.distillation.teacher, dict):
            teacher = _dump(self._teacher(experiment), include=set(TEACHER_KEYS))
            distillation = experiment.distillation.model_copy(update={"teacher": teacher})
            return experiment.model_copy(update={"distillation": distillation})
        return experiment

    def error(self, key: str, problem: str) -> IcodleError:
        key = self.prefix + key
        line = f", line {self.lines[key]}" if key in self.lines else ""
        return IcodleError(f"{self.place}{line}: {key}: {problem}")

    def _base(self) -> dict[str, Any]:
        if not isinstance(source := self.value("start_from"), str):
            return {}
        try:
            return inherited(_SOURCE.validate_python(source, context={"folder": self.folder}))
        except IcodleError as error:
            raise self.error("start_from", str(error)) from None

    def _refuse_changes_to(self, base: dict[str, Any], experiment: Experiment) -> None:
        asked = Plan(experiment.model_dump(mode="json"))
        for key, value in base.items():
            if key not in ADJUSTABLE and asked.value(key) != value:
                raise self._fixed_by_base(key, value)
        for name in sorted(UNUSED_EMBEDDING & experiment.embedding.model_fields_set):
            if (name, getattr(experiment.embedding, name)) != ("source", experiment.start_from):
                raise self._fixed_by_base(f"embedding.{name}", "its own vectors")
        if experiment.embedding.trainable == "both":
            raise self.error("embedding.trainable", "with start_from, this is true or false.")

    def _fixed_by_base(self, key: str, value: Any) -> IcodleError:
        return self.error(
            key, f"the model in start_from keeps {value}. Remove this key, or start_from."
        )

    def _teacher(self, student: Experiment) -> Experiment:
        for key in self.value(TEACHER):
            if key not in TEACHER_KEYS:
                raise self.error(
                    f"{TEACHER}.{key}", f"unknown key. {suggest(str(key), TEACHER_KEYS)}"
                )
        plan = teacher_plan(student)
        return replace(self, written=plan.written, mixed_types=False, prefix=plan.prefix).experiment

    def _checked(self, base: dict[str, Any]) -> Experiment:
        for name, example in _EXAMPLES.items():
            if not isinstance(self.value(name), dict | None):
                raise self.error(name, f"expected a section, as in {name}: {{{example}}}.")
        kind = self.value("model.type")
        if kind is None:
            kind = base.get("model.type", DEFAULT_TYPE)
        if str(kind) not in MODEL_TYPES:
            raise self.error(
                "model.type", f'unknown type "{kind}". {suggest(str(kind), MODEL_TYPES)}'
            )
        if base and kind != base["model.type"]:
            raise self._fixed_by_base("model.type", base["model.type"])
        settings = MODEL_TYPES[kind]
        defaults = {"model.type": kind, **settings.defaults, **base}
        if "features" in settings.model_fields and self.value("embedding.source"):
            defaults.setdefault("model.features", "pooled")
        written = self.vary({k: v for k, v in defaults.items() if self.value(k) is None}).written
        written = {key: value for key, value in written.items() if value is not None}
        if self.mixed_types:
            foreign = {name for each in MODEL_TYPES.values() for name in each.model_fields}
            for name in foreign - settings.model_fields.keys():
                written["model"].pop(name, None)
        try:
            return Experiment.model_validate(written, context={"folder": self.folder})
        except ValidationError as error:
            problems = sorted(error.errors(), key=lambda each: each["type"] != "extra_forbidden")
            raise self._explain(problems[0], settings) from None

    def _explain(self, problem: Any, model: type[BaseModel]) -> IcodleError:
        section: Any = Experiment
        names: list[str] = []
        for name in problem["loc"]:
            if section is model and name in MODEL_TYPES:
                continue
            if section is None:
                break
            names.append(str(name))
            if name not in section.model_fields:
                return self.error(
                    ".".join(names), f"unknown key. {_nearest_key(str(name), section)}"
                )
            section = (
                model if names == ["model"] else _section(section.model_fields[name].annotation)
            )
        if problem["type"] == "missing":
            return self.error(
                "data.train", "this is required. Name a file of labelled text, or corpus."
            )
        message = problem["msg"].removeprefix("Value error, ")
        if problem["type"] == "model_type":
            message = "expected a section with keys such as " + next(iter(section.model_fields))
        got = "" if isinstance(problem["input"], dict) else f"; got {problem['input']!r:.60}"
        return self.error(".".join(names), f"{message[0].lower()}{message[1:]}{got}.")


def teacher_plan(student: Experiment) -> Plan:
    """The teacher that is written out under `distillation:`, on the student's data."""
    assert student.distillation and isinstance(student.distillation.teacher, dict)
    shared = student.model_dump(include={"data", "risk"}) | {"name": "teacher"}
    return Plan(shared | student.distillation.teacher, prefix=f"{TEACHER}.")


def _names(key: str) -> list[str]:
    """The keys under these sections have dots of their own."""
    for section in ("data.weights.", "data.rename.", "compare.", "tune."):
        if key.startswith(section):
            return key.split(".", section.count("."))
    return key.split(".")


def _section(annotation: Any) -> type[BaseModel] | None:
    options = (annotation, *get_args(annotation))
    return next((o for o in options if isinstance(o, type) and issubclass(o, BaseModel)), None)


def _nearest_key(name: str, section: type[BaseModel]) -> str:
    """A key of this section, unless the very name belongs elsewhere."""
    for parent, each in Experiment.model_fields.items():
        if name in getattr(_section(each.annotation), "model_fields", ()):
            return f'Did you mean "{parent}.{name}"?'
    if owners := [kind for kind, each in MODEL_TYPES.items() if name in each.model_fields]:
        return f"It is a setting under model:, for the type {' or '.join(owners)}."
    return suggest(name, section.model_fields)


def read_plan(path: str | os.PathLike[str], changes: Changes = ()) -> Plan:
    """An experiment file, changed and checked."""
    path = Path(path)
    if not path.is_file():
        raise IcodleError(f"{path}: no such experiment file.")
    if path.suffix.lower() in (*TABLES, *WORKBOOKS):
        raise IcodleError(
            f"{path}: this is data, not an experiment. Give a .yaml file that holds the line: "
            f"data: {{train: {path.name}}}"
        )
    if path.stat().st_size > MAX_BYTES:
        raise IcodleError(f"{path}: an experiment file is at most {MAX_BYTES:,} bytes of YAML.")
    with open_text(path) as file:
        text = file.read()
    written, lines = parse(text, str(path))
    if not isinstance(written, dict):
        raise IcodleError(f"{path}: expected YAML settings, as in data: {{train: thoughts.csv}}.")
    written = {"name": path.stem.lstrip(".")} | written
    comment = "\n".join(takewhile(lambda line: line.startswith("#"), text.splitlines()))
    plan = Plan(written, path.parent.resolve(), str(path), lines, comment=comment)
    return checked_plan(plan, changes)


def checked_plan(plan: Plan, changes: Changes = ()) -> Plan:
    if not isinstance(changes, Mapping):
        changes = dict(_assignment(each, plan.folder) for each in changes)
    plan = plan.vary(changes)
    varied = [block for name in ("compare", "tune") if isinstance(block := plan.value(name), dict)]
    plan = replace(
        plan, mixed_types=any({"model", "model.type"} & block.keys() for block in varied)
    )
    _ = plan.experiment
    return plan


def _assignment(assignment: str, folder: Path) -> tuple[str, Any]:
    key, equals, text = assignment.partition("=")
    if not equals:
        raise IcodleError(f"--set {assignment}: expected KEY=VALUE, as in training.epochs=5.")
    # A path typed in a shell is usually relative to the shell.
    prefix, name = split_source(text)
    is_path = (prefix or Path(name).suffix or "/" in name) and os.path.exists(name)  # noqa: PTH110
    if is_path and not (folder / name).exists():
        return key.strip(), prefix + str(Path(name).absolute())
    return key.strip(), parse(text, f"--set {assignment}")[0]


def _dump(experiment: Experiment, **options: Any) -> dict[str, Any]:
    """The settings that one run uses."""
    unused: dict[str, Any] = {"compare": True, "tune": True}
    if experiment.start_from:
        unused["embedding"] = UNUSED_EMBEDDING
    return experiment.model_dump(mode="json", exclude=unused, **options)


def write_experiment(experiment: Experiment, path: Path, home: Path | None = None) -> None:
    """One run's settings, with paths relative to `home`: by default the file's own folder."""
    context = {"folder": (home or path.parent).resolve()}
    settings = _dump(experiment, context=context)
    if experiment.distillation and isinstance(experiment.distillation.teacher, dict):
        teacher = teacher_plan(experiment).experiment
        settings["distillation"]["teacher"] = _dump(
            teacher, context=context, include=set(TEACHER_KEYS)
        )
    text = io.StringIO()
    YAML().dump(settings, text)
    path.write_text(text.getvalue(), encoding="utf-8")
