from pathlib import Path

TINY = Path(__file__).parent / "tiny"
"""A reader of the real one's shape, which knows the fictional news alone. make_tiny.py writes it."""
