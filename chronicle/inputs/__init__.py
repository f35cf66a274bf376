"""Files, feeds and references to records."""
