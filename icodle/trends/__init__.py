"""Prevalence by person, group and time."""
