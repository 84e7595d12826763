"""A CNN or an LSTM over word vectors. Keras trains it, and ONNX Runtime runs it."""

from icodle.models.registry import Exporters, Family, SearchSpace

NETWORK_SPACE: SearchSpace = {
    "training.learning_rate": [0.0003, 0.003],
    "training.vector_learning_rate": [0.0003, 0.003, 0.01],
    "model.dropout": [0.3, 0.5, 0.7],
    "training.batch_size": [25, 100],
}
_OWN_SPACES: dict[str, SearchSpace] = {
    "cnn": {"model.filter_widths": [[1, 2, 3], [3, 4, 5]], "model.filters": [50, 200]},
    "lstm": {"model.spatial_dropout": [0.0, 0.4], "model.units": [50, 200]},
}

FAMILY = Family(
    kind="words",
    settings=(f"{__name__}.cnn:CnnSettings", f"{__name__}.lstm:LstmSettings"),
    fit=f"{__name__}.fit:fit_words",
    fine_tune=f"{__name__}.fit:fine_tune",
    load=f"{__name__}.onnx_scorer:OnnxScorer",
    exporters=Exporters(scorer=f"{__name__}.scorer:WordScorer", onnx=True),
    search_space=lambda model: NETWORK_SPACE | _OWN_SPACES.get(model.type, {}),
    card_text="A neural network over word vectors",
    contextual=False,
    has_stages=True,
)
