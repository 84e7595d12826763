"""Token rules, vocabularies and sentences."""
