"""What `Model.predict` returns."""

from typing import Any

import numpy as np


class Predictions(dict[str, np.ndarray]):
    """Columns with a value for each text, as `pandas.DataFrame` takes them.

    `probabilities` and `labels` are no such columns, so they can be looked up but are not listed.
    """

    def __init__(self, outputs: dict[str, np.ndarray], labels: np.ndarray) -> None:
        super().__init__(outputs)
        probabilities = self.pop("probabilities")
        self._unlisted = {"probabilities": probabilities, "labels": labels}
        self.update(zip((f"p_{name}" for name in labels), probabilities.T, strict=True))

    def __missing__(self, name: str) -> np.ndarray:
        return self._unlisted[name]

    def __contains__(self, name: object) -> bool:
        return super().__contains__(name) or name in self._unlisted

    def get(self, name: str, default: Any = None) -> Any:
        return self[name] if name in self else default  # noqa: SIM401
