"""The `sentences` signature of icodle's SavedModel."""

from functools import partial

from contenders import icodle_saved_model

load = partial(icodle_saved_model.load, signature="sentences")
