"""The scikit-learn models."""
