"""The `model:` section of the majority baseline."""

from typing import Any, ClassVar, Literal

from pydantic import PositiveInt

from icodle.models.linear.settings import BaselineSettings


class MajoritySettings(BaselineSettings):
    """Answers the commonest class in the training data, with the classes' shares as scores."""

    type: Literal["majority"] = "majority"
    max_features: PositiveInt | None = 1
    uses_seed: ClassVar[bool] = False
    defaults: ClassVar[dict[str, Any]] = {"training.balance": 0}

    def estimator(self, point: dict[str, Any], seed: int) -> Any:
        from sklearn.dummy import DummyClassifier

        return DummyClassifier()
