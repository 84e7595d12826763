from icodle.data.dataset import Dataset
from icodle.evaluation.metrics import Evaluation
from icodle.inference.model import Model
from icodle.training.fitted import Fitted


def model_report(
    model: Model,
    evaluations: dict[str, Evaluation],
    dataset: Dataset | None = None,
    fitted: Fitted | None = None,
    unused: int = 0,
) -> str:
    return ""
