"""`icodle tune`: a search over settings, led by a keras-tuner oracle."""
