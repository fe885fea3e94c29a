"""Comparing today's answers with those that a release gave."""

from pathlib import Path

FIXTURES = Path(__file__).parents[1] / "fixtures"


def as_far_as(expected, actual):
    """The actual value without the keys that have been added since."""
    if isinstance(expected, dict) and isinstance(actual, dict):
        return {key: as_far_as(expected[key], value) for key, value in actual.items() if key in expected}
    return actual
