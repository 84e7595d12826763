"""The YAML schema, one run, compare and tune."""
