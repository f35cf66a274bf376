"""Web addresses: what in them stays the same from one visit to the next, and what must not be shown."""

import re
from collections.abc import Collection
from itertools import pairwise
from pathlib import Path
from urllib.parse import parse_qs, unquote, urlsplit, urlunsplit

from chronicle.fingerprints import fingerprint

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
    r"(?i)(?!(news|article|story|doc|item|page)_?key$).*(key(_?id)?|token|secret|pass(wd|word)?|pwd"
    r"|auth(orization)?|credentials?|sig(nature)?|hmac|jwt|sess(ion)?(_?id)?|(access|article)_?code)"
)
_PLAIN = re.compile(
    r".{,5}|[A-Z]{,9}|\d{,11}|[A-Z][a-z]+"
    r"|(?=.{,23}$)[A-Z]{,5}[a-z]{2,}([A-Z][a-z]{2,})*((19|20)\d\d)?"  # earthquakes2019, BBCWorldNews
    r"|[A-Z]?[a-z]{,10}\d{1,4}[a-z]{,10}"  # covid19
)
LEAST_TOKEN = 10
"""A shorter part of a feed's address may be in a link's path by chance."""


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


def secrets_of(feed: str) -> set[str]:
    """The parts of a feed's address that are named as secrets, or look like tokens."""
    steps = [re.sub(r"\.[a-z]{2,4}$", "", step) for step in re.split("[?#;]", feed)[0].split("/")[2:]]
    found = {step for before, step in pairwise(steps) if before in ("key", "token") or _is_token(step)}
    found.update(
        value for name, value in _PAIR.findall(feed) if _SECRET_NAME.fullmatch(name) or _is_token(value)
    )
    found.update(filter(_is_token, re.findall(r"[?&]([^=&#]+)(?![^&#])", feed)))
    return {each for each in found if each and not each.startswith("…")}


def _is_token(part: str) -> bool:
    return not all(map(_PLAIN.fullmatch, re.findall("[A-Za-z0-9]+", unquote(part))))


def masked(text: str) -> str:
    """A feed's address or a message, without logins, and with other secrets hidden but still told apart."""
    text = _LOGIN.sub("", text)
    secrets = {each for address in (text, *ADDRESS.findall(text)) for each in secrets_of(address)}
    for secret in sorted(secrets, key=len, reverse=True):
        text = re.sub(rf"(?<=[/=?&]){re.escape(secret)}(?!\w)", f"…{fingerprint(secret)[:4]}", text)
    return text


def without_secrets(url: str, known: Collection[str] = ()) -> str:
    """A link that can be published. Nothing is left of one that has a feed's `known` secret in its path."""

    def is_secret(pair: re.Match[str]) -> bool:
        name, value = pair["name"], unquote(pair["value"])
        if name == "key" and value.isdigit() and value not in known:  # An article's number.
            return False
        is_known = value in known or pair["value"] in known
        names = [name, *re.findall(r"[?&;#]([\w-]+)=", value)]  # The value may be an address too.
        return bool(is_known or _LOGIN.search(value) or any(map(_SECRET_NAME.fullmatch, names)))

    url = _LOGIN.sub("", url)
    for pair in reversed(list(filter(is_secret, _PAIR.finditer(url)))):
        before, after = url[: pair.start()], url[pair.end() :]
        url = before + (pair[0][0] + after[1:] if after.startswith("&") else after)
    return "" if any(len(each) >= LEAST_TOKEN and each in url for each in known) else url


def outlet_of(url: str) -> str:
    try:
        return (urlsplit(url).hostname or "").removeprefix("www.")
    except ValueError:
        return ""


def web_address(location: Path | str) -> str | None:
    """The address that a user typed for a file, if it was one. As a `Path` it has lost a slash."""
    found = re.match(r"(?i)(https?):/+(.*)", location if isinstance(location, str) else location.as_posix())
    return f"{found[1].lower()}://{found[2]}" if found else None
