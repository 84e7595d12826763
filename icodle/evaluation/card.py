"""README.md of a model folder. It holds no training text and no absolute path."""

from collections.abc import Sequence
from typing import Any

from icodle.data.dataset import Dataset
from icodle.evaluation.metrics import Evaluation
from icodle.evaluation.origin import describe
from icodle.evaluation.overview import class_counts, left_out
from icodle.evaluation.summaries import class_table, data_caveats, model_results
from icodle.export.folder import SAVED_MODEL
from icodle.forms import FORMS, are_forms
from icodle.inference.model import Model
from icodle.models.registry import family_of
from icodle.reports.tables import Table, markdown_text

_UNITS = {
    "sentence": "It judges a text sentence by sentence.",
    "document": "It judges each text whole.",
    "person": "It judges all of a person's posts together.",
}
_MARKS_RISK = (
    "It marks words of suicide or self-harm as `risk`. It can miss them and can raise false "
    "alarms, so it is no safety system. The results above do not measure this."
)
_IGNORES_RISK = "It does not mark words of suicide or self-harm: `risk` is always false."
_CARD = """\
# {name}

{origin} {unit}
It makes no diagnosis, and must not decide anyone's care.

## Labels

{labels}
{none}

## Data

{counts}
`icodle.json` has the sources' hashes, and `experiment.yaml` every setting. {left_out}

## Results

{results}
{classes}
`report.html` has the figures, and the ids of the rows behind the most confident mistakes.

## Use

From this folder:

    icodle analyze --model . --text "Your text."

```python
import icodle

icodle.load(".").predict(["Your text."])
```
{serving}
## Limits

- The results hold for text like its test rows. Measure it on yours with `icodle evaluate`.
- It has learnt the mistakes and biases of its labels, and was not tested on other languages.
- {risk}
- The folder holds no training text, and spells only words that are public or that several known
  writers used. Others are stored as hashes, against which a guessed word can still be checked.
"""
_SERVING = f"""
`{SAVED_MODEL}/` is a SavedModel that takes raw text, and this folder a TensorFlow Serving base
path. Where `{SAVED_MODEL}/` is absent, `icodle export --model .` makes a copy that has it.
"""


def model_card(
    model: Model,
    evaluations: dict[str, Evaluation],
    metrics: dict[str, dict[str, Any]],
    dataset: Dataset,
    unused: int,
    caveats: Sequence[str] = (),
) -> str:
    manifest = model.manifest
    results = model_results(evaluations, metrics, [*caveats, *data_caveats(dataset)])
    return _CARD.format(
        name=markdown_text(manifest.name),
        origin=markdown_text(describe(model)),
        unit=_UNITS[manifest.unit],
        labels=_labels(model).markdown(),
        none="A text may have no label." if manifest.has_none else "Every text gets a label.",
        left_out=markdown_text(left_out(dataset, unused)),
        counts=class_counts(dataset).markdown(),
        results="\n".join(table.markdown() for table in results),
        classes=class_table(evaluations["test"], metrics["test"]).markdown(),
        serving=_SERVING if family_of(manifest.kind).exporters else "",
        risk=_MARKS_RISK if model.marks_risk else _IGNORES_RISK,
    )


def _labels(model: Model) -> Table:
    if not are_forms(model.labels):
        return Table(["label"], [[name] for name in model.labels])
    rows = [[name, FORMS[name].definition if name in FORMS else None] for name in model.labels]
    return Table(["label", "meaning"], rows)
