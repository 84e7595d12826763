"""The model folder, Model and Analysis."""
