"""Writing a model's files, with its ONNX networks and its SavedModel."""
