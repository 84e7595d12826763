"""Fitting, calibration, distillation and export."""
