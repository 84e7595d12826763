"""The families of model, each in a folder of its own, and loading any of them."""
