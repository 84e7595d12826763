"""The parts of `icodle compare`: combinations, their outcomes, standings and reports."""
