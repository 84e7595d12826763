"""What all sections of an experiment file are made of."""

import os
from pathlib import Path
from typing import Annotated, Any, ClassVar, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PlainSerializer,
    SerializationInfo,
    ValidationInfo,
)


class Settings(BaseModel):
    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        coerce_numbers_to_str=True,
        allow_inf_nan=False,
        use_attribute_docstrings=True,
    )


class ModelSettings(Settings):
    """The `model:` section. Each model type has its own."""

    type: str
    defaults: ClassVar[dict[str, Any]] = {}
    """Settings of other sections that this type changes, by dotted key."""


def _from_experiment_file(source: str, info: ValidationInfo) -> str:
    path = Path((info.context or {}).get("folder", ""), Path(source).expanduser())
    looks_like_a_name = not path.suffix and "/" not in source and not path.is_file()
    if source.startswith("hf:") or (looks_like_a_name and not (path / "icodle.json").exists()):
        return source
    return os.path.normpath(path.absolute())


def _to_experiment_file(source: str, info: SerializationInfo) -> str:
    if info.context and Path(source).is_absolute():
        return Path(os.path.relpath(source, info.context["folder"])).as_posix()
    return source


def _as_list(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else [value]


T = TypeVar("T")
OneOrMore = Annotated[tuple[T, ...], BeforeValidator(_as_list)]
Rate = Annotated[float, Field(ge=0, lt=1)]
Source = Annotated[str, AfterValidator(_from_experiment_file), PlainSerializer(_to_experiment_file)]
"""A name, or a path: absolute in memory, and relative to the experiment file on disk."""
