"""Training the network that `icodle.inference.reader` runs: a CNN over word vectors."""
