"""What every family's fitting shares: examples, the loop, calibration and distillation."""
