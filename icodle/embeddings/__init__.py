"""Word vectors and contextual encoders."""
