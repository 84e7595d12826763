"""A fine-tuned model beside the one that it started from."""

from icodle.data.dataset import Dataset
from icodle.evaluation.metrics import Evaluation, evaluate
from icodle.inference.model import Model
from icodle.training.rehearsal import continues, undistorted_rows

BEFORE = "test (before fine-tuning)"


def before_and_after(
    base: Model, model: Model, dataset: Dataset
) -> tuple[dict[str, Evaluation], list[str]]:
    """The base's row for the results, and caveats. With other labels, there is neither."""
    if not continues(base.manifest, dataset.labels):
        return {}, []
    caveats = []
    if dataset.labels.are_forms and dataset.labels.has_none:
        texts = [row.text for row in undistorted_rows()]
        before, after = (each.predict(texts)["flagged"].mean() for each in (base, model))
        caveats.append(
            f"Of the corpus's {len(texts):,} test sentences with no distortion, the model marked "
            f"{before:.1%} before fine-tuning, and marks {after:.1%} after it."
        )
    return {BEFORE: evaluate(base, dataset.test)}, caveats
