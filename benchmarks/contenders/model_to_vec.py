"""model2vec, distilled from MiniLM and fine-tuned with its own classifier."""

from pathlib import Path

from model2vec.inference import StaticModelPipeline

from contenders import Predict, Task

TEACHER = "sentence-transformers/all-MiniLM-L6-v2"


def train(task: Task, folder: Path) -> None:
    from model2vec.distill import distill
    from model2vec.train import StaticModelForClassification

    # It sorts its classes by name, and these names keep the task's order.
    name = "{:03}".format
    classifier = StaticModelForClassification.from_static_model(model=distill(TEACHER))
    classifier.fit(
        task.texts,
        list(map(name, task.targets)),
        X_val=task.dev_texts,
        y_val=list(map(name, task.dev_targets)),
        class_weight={name(target): weight for target, weight in task.class_weights.items()},
    )
    classifier.to_pipeline().save_pretrained(str(folder))


def load(folder: Path) -> Predict:
    return StaticModelPipeline.from_pretrained(folder).predict_proba
