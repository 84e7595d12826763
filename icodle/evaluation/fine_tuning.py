"""A fine-tuned model beside the one that it started from."""

from collections.abc import Sequence

from icodle.data.labels import LabelSet
from icodle.data.rows import Row
from icodle.data.settings import Columns
from icodle.evaluation.metrics import Evaluation
from icodle.evaluation.translation import evaluate_as_it_is, mismatch
from icodle.inference.model import Model
from icodle.training.rehearsal import continues, undistorted_rows

BEFORE = "test (before fine-tuning)"
NOT_COMPARABLE = "The model that it started from has none of these labels, so it is not shown."


def before_and_after(
    base: Model, model: Model, rows: Sequence[Row], columns: Columns
) -> tuple[dict[str, Evaluation], list[str]]:
    """The base's row for the results, and caveats."""
    labels = LabelSet(model.labels, model.manifest.has_none)
    if not (evaluation := evaluate_as_it_is(base, rows, labels, columns)):
        return {}, [NOT_COMPARABLE]
    caveats = [f"Before fine-tuning: {each}" for each in [mismatch(evaluation)] if each]
    if continues(base.manifest, labels) and labels.are_forms and labels.has_none:
        texts = [row.text for row in undistorted_rows()]
        before, after = (each.predict(texts)["flagged"].mean() for each in (base, model))
        caveats.append(
            f"Of the corpus's {len(texts):,} test sentences with no distortion, the model marked "
            f"{before:.1%} before fine-tuning, and marks {after:.1%} after it."
        )
    return {BEFORE: evaluation}, caveats
