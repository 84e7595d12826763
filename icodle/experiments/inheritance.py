"""The settings that a model takes from the one that it starts from."""

import json
from typing import Any

from icodle.embeddings.settings import EmbeddingSettings
from icodle.errors import IcodleError

ADJUSTABLE = ("model.dropout", "model.spatial_dropout", "model.max_norm", "text.min_count")
"""They act only in training, so the same weights fit whatever they are."""
UNUSED_EMBEDDING = EmbeddingSettings.model_fields.keys() - {"trainable"}


def inherited(source: str) -> dict[str, Any]:
    """The `model:` and `text:` settings of a trained word network, by dotted key."""
    from icodle.inference.folder import check_files, model_folder, read_manifest
    from icodle.models.loading import stored_family

    folder = model_folder(source)
    manifest = read_manifest(folder)
    if not stored_family(folder, manifest).fine_tune:
        raise IcodleError(f"{folder}: start_from needs a CNN or an LSTM over word vectors.")
    check_files(folder, manifest)
    model = json.loads((folder / "network.json").read_bytes())["settings"]
    # That the base's text was public says nothing of the new text.
    text = {key: value for key, value in manifest.text.items() if key != "public"}
    sections = {"model": model, "text": text}
    return {f"{name}.{key}": value for name in sections for key, value in sections[name].items()}
