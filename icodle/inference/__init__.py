"""The model folder, the reader, Model and Analysis."""
