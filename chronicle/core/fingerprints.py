"""Stable hashes: the same in every process, on every machine and in every release."""

import json
from hashlib import blake2b

from pydantic_core import to_jsonable_python

from chronicle.core.codecs import STORED_NAMES, to_known_fields
from chronicle.core.records import Article, Citation

ID_BITS = 60


def fingerprint(*parts: object) -> str:
    """Name the content of anything that JSON can hold, dates, records and settings included."""
    return id_of_text(json.dumps(parts, default=_plain, sort_keys=True))


def hash_text(*parts: str) -> int:
    """A non-negative integer that fits a signed 64-bit column."""
    return int.from_bytes(blake2b("\0".join(parts).encode(), digest_size=8).digest()) >> 1


def article_key(article: Article | Citation) -> int:
    # The day is part of the key, so that ids which only number a file's rows do not overwrite each other.
    return hash_text(article.source, article.id, str(article.date))


def article_digest(article: Article) -> int:
    """Names one version of an article."""
    return hash_text(article.source, article.id, str(article.date), article.title, article.text, article.url)


def format_id(event: int) -> str:
    return f"{event:0{ID_BITS // 4}x}"


def id_from(key: int) -> str:
    """An id for an entry that has no event to be named after."""
    return format_id(key % 2**ID_BITS)


def id_of_text(text: str) -> str:
    """Also for an article that has no id, or whose own may not be shown."""
    return blake2b(text.encode(), digest_size=10).hexdigest()


def article_handle(article: Article | Citation) -> str:
    """A name that only this article has, as ids and URLs may repeat."""
    return f"{article_key(article):016x}"


def _plain(value: object) -> object:
    return to_known_fields(value) if type(value) in STORED_NAMES else to_jsonable_python(value)
