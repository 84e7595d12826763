"""Every family of model, and all that the rest of the package knows of one."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING, Any

from icodle.imports import resolve

if TYPE_CHECKING:
    from icodle.settings import ModelSettings

_FOLDERS = (
    "words",
    "encoder",
    "linear",
    "majority",
    "holographic",
    "history",
)
DEFAULT_TYPE = "cnn"
SearchSpace = dict[str, list[Any]]
"""Values to try, by dotted key."""


@dataclass(frozen=True, kw_only=True)
class Exporters:
    scorer: str
    """A scorer in Keras, whose `tokenizer`, `network` and `second` stage become the SavedModel."""
    onnx: bool = False
    """Whether those networks are written as ONNX too."""
    needs_text_ops: bool = False
    """Whether its tokenizer needs tensorflow-text."""


@dataclass(frozen=True, kw_only=True)
class Family:
    """Code is named as "module:name", so that its libraries are imported only when it is used."""

    kind: str
    """What a model folder calls it. Of families that share one, the first loads the folder."""
    settings: tuple[str, ...]
    """A class for each `model.type`."""
    fit: str
    """Task -> Fitted."""
    load: str
    """The scorer's class, whose `load` reads a model folder."""
    search_space: Callable[[Any], SearchSpace]
    """What `tune` tries by default, given the `model:` section."""
    card_text: str = "A text classifier"
    exporters: Exporters | None = None
    fine_tune: str | None = None
    """(Task, base: Model) -> Fitted, for `start_from`."""
    model: str = "icodle.inference.model:Model"
    contextual: bool | None = None
    """Where families share a type: whether this is the one for a contextual embedding."""
    has_stages: bool = False
    """Whether a second stage and a reader can be trained over its words."""
    for_research: bool = False
    """Whether its verdicts are shown with the caveat that they are for research only."""
    weighs_posts: bool = False
    """Whether an analysis has a person's posts in place of sentences."""

    @property
    def types(self) -> "dict[str, type[ModelSettings]]":
        return {each.model_fields["type"].default: each for each in map(resolve, self.settings)}


def families() -> Iterator[Family]:
    return (import_module(f"icodle.models.{folder}").FAMILY for folder in _FOLDERS)


def model_types() -> "dict[str, type[ModelSettings]]":
    """The settings of every `model.type`."""
    return {name: each for family in families() for name, each in family.types.items()}


def family_of(kind: str) -> Family:
    """That of a stored model. Raises KeyError for an unknown kind."""
    for family in families():
        if family.kind == kind:
            return family
    raise KeyError(kind)


def family_for(model: "ModelSettings", contextual: bool) -> Family:
    """The one that fits these settings. A CNN over an encoder is of the encoder's family."""
    owners = [family for family in families() if model.type in family.types]
    return next((each for each in owners if each.contextual == contextual), owners[0])
