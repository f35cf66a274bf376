"""News in: from files, and from sources that are polled. docs/collecting.md says how to write a source."""

from chronicle.records import Article, SetAside
from chronicle.sources.protocol import Batch, Poll, Source

__all__ = ["Article", "Batch", "Poll", "SetAside", "Source"]
