"""Fit the weights that ship in `chronicle/method/fitted/`. fitting/README.md has the method."""

from chronicle.core.fingerprints import hash_text


def digest(line: str) -> str:
    """Labels name a line by its article and this, and so hold none of the news."""
    return f"{hash_text(line) % 16**5:05x}"
