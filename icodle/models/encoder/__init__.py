"""A network over a BERT-style encoder: a CNN or an LSTM on a frozen one, or one fine-tuned."""

from icodle.models import words
from icodle.models.registry import Exporters, Family, SearchSpace

_FINE_TUNING: SearchSpace = {
    "training.learning_rate": [2e-5, 5e-5, 1e-4],
    "training.epochs": [2, 3, 5],
}

FAMILY = Family(
    kind="encoder",
    settings=(*words.FAMILY.settings, f"{__name__}.transformer:TransformerSettings"),
    fit=f"{__name__}.fit:fit_over_encoder",
    load=f"{__name__}.scorer:EncoderScorer",
    exporters=Exporters(scorer=f"{__name__}.scorer:EncoderScorer", needs_text_ops=True),
    search_space=lambda model: (
        _FINE_TUNING if model.fine_tunes_encoder else words.FAMILY.search_space(model)
    ),
    card_text="A neural network over a BERT-style encoder",
    contextual=True,
)
