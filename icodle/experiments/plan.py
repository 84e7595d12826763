"""Reading, varying and writing experiment files."""

import io
import os
from collections.abc import Iterable, Mapping
from copy import deepcopy
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, get_args

from pydantic import BaseModel, ValidationError
from ruamel.yaml import YAML, YAMLError

from icodle.errors import IcodleError, suggest
from icodle.experiments.model_types import DEFAULT_TYPE, MODEL_TYPES
from icodle.experiments.schema import Experiment
from icodle.files import open_text

MOST_BYTES = 1_000_000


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

    def vary(self, changes: Mapping[str, Any]) -> "Plan":
        """With new values for dotted keys, such as `model.filters`."""
        written = deepcopy(self.written)
        for key, value in changes.items():
            *sections, last = key.split(
                ".",
                2
                if key.startswith("data.weights.")
                else 1
                if key.startswith(("compare.", "tune."))
                else -1,
            )
            holder = written
            for name in sections:
                if not isinstance(holder.get(name), dict):
                    holder[name] = {}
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
        kind = self.value("model.type") or DEFAULT_TYPE
        if not isinstance(self.value("model") or {}, dict):
            raise self.error("model", f"expected a section, as in model: {{type: {DEFAULT_TYPE}}}.")
        if str(kind) not in MODEL_TYPES:
            raise self.error(
                "model.type", f'unknown type "{kind}". {suggest(str(kind), MODEL_TYPES)}'
            )
        settings = MODEL_TYPES[kind]
        defaults = {"model.type": kind, **settings.defaults}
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

    def error(self, key: str, problem: str) -> IcodleError:
        line = f", line {self.lines[key]}" if key in self.lines else ""
        return IcodleError(f"{self.place}{line}: {key}: {problem}")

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


def read_plan(path: str | os.PathLike[str], assignments: Iterable[str] = ()) -> Plan:
    """An experiment file, with `KEY=VALUE` assignments applied and checked."""
    path = Path(path)
    if not path.is_file():
        raise IcodleError(f"{path}: no such experiment file.")
    if path.stat().st_size > MOST_BYTES:
        raise IcodleError(f"{path}: an experiment file is at most {MOST_BYTES:,} bytes of YAML.")
    with open_text(path) as file:
        text = file.read()
    written = _parse(text, str(path))
    if not isinstance(written, dict):
        raise IcodleError(f"{path}: expected YAML settings, as in data: {{train: thoughts.csv}}.")
    written = {"name": path.stem.lstrip(".")} | written
    plan = Plan(written, path.parent.absolute(), str(path), _lines(YAML().compose(text)))
    plan = plan.vary(dict(_assignment(each, plan.folder) for each in assignments))
    varied = [block for name in ("compare", "tune") if isinstance(block := plan.value(name), dict)]
    plan = replace(
        plan, mixed_types=any({"model", "model.type"} & block.keys() for block in varied)
    )
    _ = plan.experiment
    return plan


def _parse(text: str, place: str) -> Any:
    try:
        return YAML(typ="safe", pure=True).load(text)
    except (YAMLError, RecursionError, ValueError) as error:
        mark = getattr(error, "problem_mark", None)
        line = f", line {mark.line + 1}" if mark else ""
        problem = str(getattr(error, "problem", None) or error).partition(" with value")[0]
        hint = " Indent with spaces, not tabs." if "'\\t'" in problem else ""
        raise IcodleError(f"{place}{line}: this is not valid YAML: {problem}.{hint}") from None


def _lines(node: Any, prefix: str = "") -> dict[str, int]:
    lines = {}
    for key, value in node.value if node.id == "mapping" and prefix.count(".") < 3 else ():
        lines[f"{prefix}{key.value}"] = key.start_mark.line + 1
        lines |= _lines(value, f"{prefix}{key.value}.")
    return lines


def _assignment(assignment: str, folder: Path) -> tuple[str, Any]:
    key, equals, text = assignment.partition("=")
    if not equals:
        raise IcodleError(f"--set {assignment}: expected KEY=VALUE, as in training.epochs=5.")
    # A path typed in a shell is usually relative to the shell.
    if Path(text).suffix and os.path.isfile(text) and not (folder / text).exists():  # noqa: PTH113
        return key.strip(), str(Path(text).absolute())
    return key.strip(), _parse(text, f"--set {assignment}")


def write_experiment(experiment: Experiment, path: Path, home: Path | None = None) -> None:
    """One run's settings, with paths relative to `home`: by default the file's own folder."""
    context = {"folder": (home or path.parent).resolve()}
    settings = experiment.model_dump(mode="json", context=context, exclude={"compare", "tune"})
    text = io.StringIO()
    YAML().dump(settings, text)
    path.write_text(text.getvalue(), encoding="utf-8")
