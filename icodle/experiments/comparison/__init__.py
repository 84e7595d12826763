"""The parts of `icodle compare`: combinations, their outcomes, leaderboards and reports."""
