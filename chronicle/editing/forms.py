"""What a page sends with an edit, since its editor may have been looking at it for a while."""

from dataclasses import dataclass

from chronicle.editing.corrections import listed
from chronicle.editing.drafts import Item
from chronicle.errors import InputError
from chronicle.fingerprints import fingerprint


class ChangedError(InputError):
    """The entry is no longer as the page showed it."""


class UnconfirmedError(InputError):
    """A new entry would replace or repeat another, and the editor has not said that it may."""


@dataclass(frozen=True)
class Form:
    key: str
    """The same each time that one page is sent, so that its edit counts once."""
    entry: str = ""
    seen: str = ""
    """The `state` of that entry on the page."""
    other: str = ""
    is_confirmed: bool = False
    edits_seen: int | None = None
    """How long the log was when the page was made."""


def state(item: Item, action: str) -> str:
    """Of what an editor decides by. More articles or another rank change nothing."""
    entry, choices = item.entry, [each.text for each in item.other_lines if action == "requote"]
    return fingerprint(entry.id, entry.date, entry.text, entry.edits, listed(entry), choices)
