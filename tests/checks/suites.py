from chronicle.core.settings import CheckSettings
from chronicle.pipeline.checks import validate

SETTINGS = CheckSettings(
    min_volume=0.3, max_duplicates=0.6, min_labels=3, max_event_share=0.8, max_turnover=0.3
)


def failures(checks):
    """By name: the severity, what was expected and what was found."""
    outcomes = validate("suite", "subject", checks)
    return {each.name: (each.severity, each.expected, each.found) for each in outcomes if not each.passed}
