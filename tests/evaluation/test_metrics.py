import numpy as np

from icodle.data.rows import Row
from icodle.evaluation.metrics import evaluate, measure
from icodle.evaluation.summaries import results_table
from icodle.inference.manifest import Manifest, Thresholds
from icodle.inference.model import Model

LABELS = ("labeling", "overgeneralization")
ANSWERS = {
    # Any label, risk, each label and familiarity; then the row's labels.
    "I am a worthless loser and I want to kill myself.": ([9, 9, 9, -9, 1], LABELS[:1]),
    "Nothing ever goes right for me so I want to die.": ([9, 9, -9, 9, 1], LABELS[1:]),
    "I want to die.": ([-9, 9, 9, -9, 1], ()),
    "I am always a loser.": ([9, -9, 0.1, 0, 1], LABELS[:1]),
    "Es regnet.": ([9, -9, 9, -9, 0.1], ()),
}


class Known:
    def logits(self, texts):
        return np.array([ANSWERS[text][0] for text in texts], np.float32)


def test_the_classifiers_own_answers_are_scored_and_rows_shown_no_label_are_counted():
    thresholds = Thresholds(label=0.6, familiarity=0.5)
    fields = {"labels": LABELS, "has_none": True, "unit": "document", "risk": "own"}
    model = Model(Manifest(name="known", kind="words", thresholds=thresholds, **fields), Known())
    rows = [Row(text, text, labels) for text, (_, labels) in ANSWERS.items()]
    measures = measure(evaluate(model, rows))
    assert measures["kappa"] == 1
    counted = "Of the 5 test rows, 3 may show risk, 1 are unsure and 1 unreadable."
    assert counted in results_table({"test": measures}).markdown()
