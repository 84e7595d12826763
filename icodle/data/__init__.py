"""Tables, labelled rows, splits and the named data sets."""
