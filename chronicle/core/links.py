"""Web addresses: what in them stays the same from one visit to the next, and what must not be shown."""

import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from urllib.parse import parse_qs, unquote, urlsplit, urlunsplit

from chronicle.core.fingerprints import fingerprint, id_of_text
from chronicle.core.records import Article

_TRACKING = re.compile(
    r"(utm_\w+|at_\w+|ns_\w+|mc_[ce]id|fbclid|gclid|msclkid|igshid|ocid|ncid|cmp|cmpid|ito|smid|xtor|"
    r"traffic_source|feedtype|feedname|maca|phpsessid|jsessionid)(=|$)",
    re.IGNORECASE,
)
_REDIRECTORS = {("google.com", "/url"), ("bing.com", "/news/apiclick.aspx")}
_AMP = re.compile(
    r"^[\w-]+\.cdn\.ampproject\.org/\w/(s/)?(www\.)?|^google\.[a-z.]+/amp/(s/)?(www\.)?"  # A cache's copy.
    r"|^(amp|m|mobile)\.(?=[^/]+\.)|[/.]amp(?=[/.?#]|$)"
    r"|(?<=[?&])(_?amp\w*(=[^&#]*)?|(output(type)?|format)=amp)(&|(?=#)|$)",
    re.IGNORECASE,
)
ADDRESS = re.compile(r"(?i)\bhttps?://[^\s<>\"]+")
_LOGIN = re.compile(r"(?<=//)[^/?#\s]*@")
_PAIR = re.compile(r"[?&;#](?P<name>[^?&;#=\s]+)=(?P<value>[^&;#\s]*)")
_SECRET_NAME = re.compile(
    r"(?i)(x_?)?(api|app|access|auth|secret|private|client|user|feed|rss|subscription)_?(key|token|secret)"
    r"|(id|oauth|refresh|session|security|bearer|login)_?token|(aws)?access_?key_?id|secret|pass(wd|word)|pwd"
    r"|x_(amz|goog)_(signature|credential|security_token)|authorization|hmac|jwt|(j|php)sess(ion)?id"
    r"|access_?code|unlocked_article_code"
)
_DOUBTFUL_NAME = re.compile(r"(?i)key|token|pass|auth|credentials?|sig(nature)?|sess(ion)?(_?id)?")
"""These also name articles, or sessions of a parliament. The value must tell."""
_WORDS = re.compile(
    r".{,6}|[A-Z]{,19}\d*|[A-Z]?[a-z]{3,19}\d{1,4}[a-z]{3,19}"  # INTERNATIONAL, 117, top10stories
    r"|[A-Z]{,5}[a-z]{2,19}([A-Z][a-z]{2,})*[A-Z]{,5}\d*"  # BBCWorldNews, WorldNewsUS, formula1
)
_SHOWN = re.compile(r".{,5}|[A-Z]{,15}|[A-Z]{,5}[a-z]{2,13}([A-Z][a-z]{2,})*[A-Z]{,5}((19|20)\d\d)?")
_SHOWN_NAMES = {"cat", "category", "feed", "format", "hl", "lang", "q", "section", "tag", "type"}
_PART = re.compile(
    r"(?P<before>[?&](?P<name>[^?&=\s]+)=|(?<!/)/(?:key|token)/)(?P<value>(?(name)[^&\s]+|[^/?#\s]+))"
    r"|(?P<mark>(?<!/)/|[?&#])(?P<step>[^/?&#\s]+?)(?=(\.[a-z]{2,4})?([/?&#\s]|$))"
)
LEAST_TOKEN = 10
"""A shorter part of a feed's address may be in a link by chance."""


def clean_url(url: str) -> str:
    """Without tracking parameters, and without the redirect that a news alert wraps it in."""
    if "?" not in url or not (host := outlet_of(url)):
        return url
    parts = urlsplit(url)
    if (host, parts.path) in _REDIRECTORS and (targets := parse_qs(parts.query).get("url")):
        if not outlet_of(targets[0]):
            return url
        parts = urlsplit(targets[0])
    query = "&".join(pair for pair in parts.query.split("&") if not _TRACKING.match(pair))
    return urlunsplit(parts._replace(query=query))


def url_identity(url: str) -> str:
    """The same for all usual spellings of one address."""
    return re.sub(r"^https?://(www\.)?", "", clean_url(url), flags=re.IGNORECASE).removesuffix("/")


def page_of(url: str) -> str:
    """The same for a page and its AMP and mobile versions. Empty for a home page, which is no article's."""
    host, slash, rest = url_identity(without_secrets(url)).partition("/")
    page = re.sub(r"/?[?&]?(?=#|$)|/(?=\?)", "", _AMP.sub("", host.lower() + slash + rest))
    return page if re.search("[/?#]", page) else ""


def outlet_of(url: str) -> str:
    try:
        return (urlsplit(url).hostname or "").removeprefix("www.")
    except ValueError:
        return ""


def web_address(location: Path | str) -> str | None:
    """The address that a user typed for a file, if it was one. As a `Path` it has lost a slash."""
    found = re.match(r"(?i)(https?):/+(.*)", location if isinstance(location, str) else location.as_posix())
    return f"{found[1].lower()}://{found[2]}" if found else None


def has_token(part: str) -> bool:
    """Whether it has more than words and numbers."""
    return not all(map(_WORDS.fullmatch, _runs(part)))


def masked(text: str) -> str:
    """A feed's address or a message, without logins, and with possible secrets hidden but told apart."""

    def shown(found: re.Match[str]) -> str:
        name, part = found["name"] or "", found["value"] or found["step"]
        is_plain = "=" not in part and all(map(_SHOWN.fullmatch, _runs(part)))
        if part.startswith("…") or (is_plain and (found["step"] or name in _SHOWN_NAMES)):
            return found[0]
        # Stores of format 3 have the cursors of feeds with such names under four digits.
        digits = 4 if re.fullmatch(r"(?i)[\w-]*(key|token|secret|password|auth)", name) else 8
        return f"{found['before'] or found['mark']}…{fingerprint(part)[:digits]}"

    return _PART.sub(shown, _LOGIN.sub("", text))


class Secrets:
    """What the addresses of some feeds may give away in a link."""

    def __init__(self, feeds: Iterable[str] = ()) -> None:
        self._queries: dict[str, set[str]] = {}
        self._folders, self._tokens, self._pairs = set[str](), set[str](), set[tuple[str, str]]()
        for feed in filter(outlet_of, feeds):
            self._queries.setdefault(path := _path(feed), set()).update(_query(feed))
            steps, pairs = path.split("/"), _PAIR.findall(feed)
            self._folders |= {
                "/".join([*steps[: at + 1], ""])
                for at, step in enumerate(steps)
                if at
                and (steps[at - 1] in ("key", "token") or has_token(step) or re.fullmatch(r"\d{9,}", step))
            }
            self._pairs |= {
                (name, unquote(value))
                for name, value in pairs
                if _is_key(value) or (_DOUBTFUL_NAME.fullmatch(name) and not value.isdigit())
            }
            parts = [*steps[1:], *re.split("[&=]", urlsplit(feed).query)]
            self._tokens |= {
                token
                for token in (
                    re.sub(r"\.[a-z]{2,4}$", "", part) for part in parts if not part.startswith("@")
                )
                if len(token) >= LEAST_TOKEN and has_token(token) and re.search(r"\d", token)
            }

    def has_pair(self, name: str, value: str) -> bool:
        return (name, unquote(value)) in self._pairs or value in self._tokens

    def is_feed(self, url: str) -> bool:
        """At a feed's path, another query is another page, as on a blog."""
        if not self._queries or not outlet_of(url) or (path := _path(url)) not in self._queries:
            return False
        return _query(url) <= self._queries[path]

    def are_in(self, url: str) -> bool:
        is_under = self._folders and outlet_of(url) and f"{_path(url)}/".startswith(tuple(self._folders))
        return bool(is_under) or any(each in url for each in self._tokens)


NO_FEEDS = Secrets()


def public(article: Article, known: Secrets = NO_FEEDS) -> Article:
    """Without the secrets in its addresses. `known` are those of its feed."""

    def cleaned(text: str) -> str:
        return ADDRESS.sub(lambda found: without_secrets(found[0], known), text) if "://" in text else text

    # Two ids may differ in their secrets alone.
    own = article.id if without_secrets(article.id, known) == article.id else id_of_text(article.id)
    title, text, source = map(cleaned, (article.title, article.text, article.source))
    return replace(
        article, id=own, title=title, text=text, source=source, url=without_secrets(article.url, known)
    )


def without_secrets(url: str, known: Secrets = NO_FEEDS) -> str:
    """A link that can be published, if any is left."""

    def is_secret(pair: re.Match[str]) -> bool:
        name, value = pair["name"], unquote(pair["value"])
        if _SECRET_NAME.fullmatch(name.replace("-", "_")) or known.has_pair(name, pair["value"]):
            return True
        if _DOUBTFUL_NAME.fullmatch(name.replace("-", "_")) and _is_key(value):
            return True
        return bool(_LOGIN.search(value)) or any(map(is_secret, _PAIR.finditer(value)))  # Another address.

    if known.is_feed(url := _LOGIN.sub("", url)):
        return ""
    for pair in reversed(secrets := list(filter(is_secret, _PAIR.finditer(url)))):
        before, after = url[: pair.start()], url[pair.end() :]
        url = before + (pair[0][0] + after[1:] if after.startswith("&") else after)
    # If the key may have been all that named the article, the rest would be the link of all its outlet's.
    is_nameless = any(pair["name"].lower() in ("key", "token") for pair in secrets) and not re.search(
        r"//[^/?#]*[/?#].*[\d-]", url
    )
    return "" if is_nameless or known.are_in(url) else url


def _is_key(value: str) -> bool:
    """A word and a digit is a section's name in a path, but as likely a password in a query."""
    return has_token(value) or bool(re.fullmatch(r"[A-Za-z]{6,}\d", value))


def _runs(part: str) -> list[str]:
    return re.findall("[A-Za-z0-9]+", unquote(part))


def _path(url: str) -> str:
    return outlet_of(url) + urlsplit(url).path.rstrip("/")


def _query(url: str) -> set[str]:
    """Masked, as a feed may be known only by its name."""
    return {masked(f"?{pair}") for pair in urlsplit(url).query.split("&") if pair}
