"""The one way in which a command writes its results."""
