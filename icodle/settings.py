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

FRAMES_PREFIX = "icodle-frames-"
"""Of a passing folder of DataFrames, whose path is of no use in a file that outlasts it."""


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
    has_epochs: ClassVar[bool] = True
    """Without, it reads nothing of `training:` but `balance`."""
    uses_seed: ClassVar[bool] = True
    can_learn_risk: ClassVar[bool] = False

    @property
    def can_be_quantized(self) -> bool:
        return False

    @property
    def fine_tunes_encoder(self) -> bool:
        return False

    @property
    def reads_embedding(self) -> bool:
        return True

    @property
    def uses_bundled_model(self) -> bool:
        """For features or pseudo-labels."""
        return False


def split_source(source: str) -> tuple[str, str]:
    """An encoder's `hf:` or else nothing, and the name or path that follows."""
    name = source.removeprefix("hf:")
    return source.removesuffix(name), name


def _from_experiment_file(source: str, info: ValidationInfo) -> str:
    prefix, name = split_source(source)
    path = Path((info.context or {}).get("folder", ""), Path(name).expanduser())
    if prefix:
        is_path = path.is_dir() or name.startswith((".", "~"))
    else:
        exists = path.is_file() or (path / "icodle.json").exists()
        is_path = exists or "/" in name or bool(path.suffix)
    return prefix + os.path.normpath(path.absolute()) if is_path else source


def _to_experiment_file(source: str, info: SerializationInfo) -> str:
    prefix, name = split_source(source)
    if info.context and Path(name).parent.name.startswith(FRAMES_PREFIX):
        return Path(name).name
    if info.context and Path(name).is_absolute():
        return prefix + Path(os.path.relpath(name, info.context["folder"])).as_posix()
    return source


def _as_list(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else [value]


T = TypeVar("T")
OneOrMore = Annotated[tuple[T, ...], BeforeValidator(_as_list)]
Rate = Annotated[float, Field(ge=0, lt=1)]
Source = Annotated[str, AfterValidator(_from_experiment_file), PlainSerializer(_to_experiment_file)]
"""A name, or a path: absolute in memory, and relative to the experiment file on disk."""
