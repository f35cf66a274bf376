"""What the site needs to know of its workspace, besides the editions."""

from collections.abc import Container
from dataclasses import dataclass
from datetime import date
from urllib.parse import quote


@dataclass(frozen=True)
class Imprint:
    collected: Container[date]
    """The days that have news."""
    address: str = ""
    notice: str = ""
    whole_editions: int | None = None

    def last_brief(self, latest: int) -> int:
        """Of a year with so many editions: the number up to which the site has only their changes."""
        return latest - (self.whole_editions or latest)

    def home(self, name: str) -> str:
        """The address of a chronicle's folder. Empty if the site has none."""
        return self.address and f"{self.address.rstrip('/')}/{quote(name)}/"
