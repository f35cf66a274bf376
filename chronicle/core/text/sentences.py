"""An article's title and opening as clean sentences, without datelines, labels and credits."""

import html
import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice

import regex
from sentencex import segment

from chronicle.core.records import Article
from chronicle.core.text.dates import MONTHS

OPENING_CHARACTERS = 1200
FEWEST_WORDS = 5
"""Of a shortened sentence."""
_DASH = r"\s*(?:--|[–—])\s*|\s+-\s+"
_BYLINE = re.compile(r"^By (?:[A-Z][\w.'’-]*,? (?:and )?){1,8}?[A-Z][\w.'’-]*\s*(?:\n|\||(?=[A-Z]{3}))")
# "LIMA, Peru (Agency) - ", "(Agency) - ", "SAN JOSE, Calif., March 3 — "
_DATELINE = re.compile(
    rf"^(?:(?:[^\n()]{{0,60}}\([\w ./&-]{{2,30}}\))"
    rf"|(?:[A-ZÀ-Þ][A-ZÀ-Þ .'’/-]{{2,40}}(?:,[\w .]{{1,25}}){{0,2}}?))"
    rf"(?:{_DASH})(?=[^a-z])"
)
_NEWS_LABELS = (
    "UPDATED?|WRAPUP|TOPWRAP|REFILE|RPT|CORRECTED|CORRECTION|OFFICIAL|BREAKING(?: NEWS)?|URGENT|FLASH|ALERT|"
    "DEVELOPING|EXCLUSIVE|REVEALED"
)
_SIDEBAR_LABELS = (
    "ANALYSIS|INSIGHT|FEATURE|INTERVIEW|FACTBOX|TIMELINE|CHRONOLOGY|PREVIEW|HIGHLIGHTS|SCENARIOS|"
    "SNAP ANALYSIS|SPECIAL REPORT|NEWSMAKER|COLUMN|OPINION|VIDEO|AUDIO|PHOTOS|WATCH|LIVE|"
    "LIVE UPDATES|PICTURED|IN PICTURES|EXPLAINER|INSTANT VIEW|AS IT HAPPENED|PODCAST|CARTOON|PROFILE"
)
_LABELS = f"{_NEWS_LABELS}|{_SIDEBAR_LABELS}"
# "UPDATE 2-", "BREAKING: ", "[Video] ". Any other word in capitals may be a name.
_SLUG = re.compile(
    rf"^(?:(?:(?:{_LABELS}|WITNESS)(?: \d+ ?-| ?-(?=\s?[A-Z]))|(?i:{_LABELS}) ?:|\[(?i:{_LABELS})\])\s*)+"
)
# "(FOTO, VIDEO) ", in any language
_MEDIA = regex.compile(r"^\(\p{Lu}{4,}(?:[,/ ]+\p{Lu}+)*\) ")
# " | The Daily Post", " – in pictures", " – business live"
_TAG = re.compile(
    rf"\s+(?:\|\s[^|]{{1,40}}|[-–—] (?i:(?:\w+ ){{1,2}}live|{_SIDEBAR_LABELS})(?: (?:& )?report)?!?)$"
)
_EXPLAINER = re.compile(r"(?i)(?:factbox|timeline|chronology|q[+&]a)\b")
_SIDEBAR = re.compile(rf"(?i)\b(?:{_SIDEBAR_LABELS}|WITNESS)\b")
# "(pictured left)", "(file photo)", "( ABC.N )"
_ASIDE = re.compile(
    r" ?\((?:(?:[Pp]ictured|[Ss]een|(?:[Ff]ile|[Ss]tock) (?:image|photo|picture))\b[^()]{0,80}"
    r"|(?:(?:far|top|bottom|second|inset|above|below|left|right|cent(?:re|er)|and|from)[, ]*)+"
    r"| [A-Z0-9]+[a-z]?\.[A-Z]{1,2} )\)"
)
_RUN_TOGETHER = re.compile(r"(?<=[a-z]{2}[.!?])(?=[A-Z][a-z]* )")
_FURNITURE = re.compile(
    r"^(?:Related|Read (?:more|next|also)|See also|More|Also read)\b ?[:|]"
    r"|^(?:Sign up|Subscribe|Click here)\b"
    r"|\b(?:Photo(?:graph)?|Image|Picture|Illustration|Credit)s?: |Getty Images|</?\w+[ >]|https?://"
    r"|Continue reading|^The post .* appeared first on ",
    re.IGNORECASE,
)
_WHOLE = re.compile(r"(?<!\.\.)[.!?。！？।॥؟۔։።။។][\"'”’“»«」』）)]?$")
_WITHOUT_STOPS = ("th", "lo")
# The library knows the abbreviations of few languages. In the others: "ok. 20 osób", "5 tys. więcej".
_ABBREVIATION = regex.compile(r"\. (?=\p{Ll})|(?<=(?:^|[ .(])(?:\p{Ll}{1,3}|\p{Lu}\p{Ll}))\. (?=\d)")
# What the library takes for the end of a sentence: some ranks, an hour before its day, and "Am 3. Mai".
_GOES_ON = re.compile(r"(?:\b(?:Amb|Ch|Ft|Sr)\.|^\w+ \d\d?\.|\b[ap]\.m\.(?= (?:\w+day|[A-Z]{2,4})\b)) ")
# GDELT writes "U . S . toll is 41 , 000".
_IS_PADDED = re.compile(r"\w [,.](?: (?!\.)|$)")
_PADDING = re.compile(r" (?=[,.%)](?: |$))|(?<=[($£€]) |(?<=\b[A-Z] \.) (?=[A-Z] \.)")
_PADDED_NUMBER = re.compile(
    rf"(?P<day>\b(?:{'|'.join(MONTHS)}) \d\d?\b)|\b\d{{1,3}}(?: , \d{{3}}\b)+"
    r"|\b\d+ \. \d(?:\b|\d\b(?= ?(?:%|per|[mb]illion)))"
)
_RUBRIC = re.compile(r"([^:]{1,30}?)(?::|(?<=[A-Z]{5})-)")
_BOUNDARY = re.compile(
    r";\s|\s[–—]\s|(?<=[a-z]{3})\. (?=[A-Z])"
    r"|,\s(?=(?:and|but|as|while|amid|after|with|in what|in an?|in the (?:latest|worst|first))\s)"
    r"|,\s(?=[a-z]{3,}ing\s)"
)
_SOURCE = re.compile(r"(?i)\b(?:says?|said|according to|reports?|reported|claim(?:s|ed)?|alleged)\b")
_TOLL = re.compile(r"(?i)\b(?:kill\w*|dead|died)\b")
_PAIRS = {"(": ")", "“": "”", "[": "]"}


def clean_title(title: str) -> str:
    plain = _unpadded(" ".join(html.unescape(title).split()))
    return _ASIDE.sub("", _TAG.sub("", _SLUG.sub("", _MEDIA.sub("", plain)))).strip() or title


@lru_cache(maxsize=50_000)
def is_sidebar(title: str) -> bool:
    """Whether its label marks an analysis, a live blog or the like."""
    labels = (label[0] for label in (_SLUG.match(title), _TAG.search(title)) if label)
    return bool(_EXPLAINER.match(title)) or any(map(_SIDEBAR.search, labels))


@lru_cache(maxsize=50_000)
def rubric(title: str) -> str:
    """What stands before a title's colon. If many titles share it, it marks a column or an analysis."""
    return match[1].lower() if (match := _RUBRIC.match(clean_title(title))) else ""


def opening(article: Article, language: str, sentences: int) -> list[str]:
    """The first whole sentences of the text. A standfirst has no full stop, so it is passed over."""
    return list(islice(_sentences(article.text[:OPENING_CHARACTERS], language), sentences))


def all_sentences(article: Article, language: str) -> list[str]:
    return list(_sentences(article.text, language))


def dateline(article: Article) -> str:
    """Where the report was filed, as in "LIMA, Peru". That is often not the scene."""
    found = _DATELINE.match(_without_heading(article.text[:OPENING_CHARACTERS]))
    return re.sub(rf"\(.*|{_DASH}", "", found[0]).strip() if found else ""


def shortened(sentence: str, most_words: int) -> str | None:
    """Its longest beginning of at most so many words that ends with a clause, and keeps its sense.

    A claim must not lose its source, nor a disaster its toll. A pair of dashes holds an aside, and no clause.
    """
    for boundary in reversed(list(_BOUNDARY.finditer(sentence))):
        kept, rest = sentence[: boundary.start()], sentence[boundary.start() :]
        loses = any(cue.search(rest) and not cue.search(kept) for cue in (_SOURCE, _TOLL))
        is_open = kept.count('"') % 2 or any(kept.count(a) != kept.count(b) for a, b in _PAIRS.items())
        is_aside = boundary[0].strip() in "–—" and sentence.count(boundary[0]) > 1
        if FEWEST_WORDS <= len(kept.split()) <= most_words and not (loses or is_open or is_aside):
            return kept + "." * sentence.rstrip("\"'”’").endswith(".")
    return None


def _without_heading(text: str) -> str:
    return _SLUG.sub("", _BYLINE.sub("", html.unescape(text)).strip())


def _sentences(text: str, language: str) -> Iterator[str]:
    language = language or "en"
    for paragraph in _without_heading(text).split("\n"):
        if not paragraph or _FURNITURE.search(paragraph):
            continue
        paragraph = _unpadded(_RUN_TOGETHER.sub(" ", _ASIDE.sub("", _DATELINE.sub("", paragraph))))
        inner, start, end = {each.end() for each in _GOES_ON.finditer(paragraph)}, 0, 0
        if language != "en":
            inner |= {each.end() for each in _ABBREVIATION.finditer(paragraph)}
        for piece in segment(language, paragraph):
            end += len(piece)
            if end not in inner:
                sentence = paragraph[start:end].strip()
                if _WHOLE.search(sentence) or (sentence and language in _WITHOUT_STOPS):
                    yield sentence
                start = end


def _unpadded(text: str) -> str:
    if not _IS_PADDED.search(text):
        return text
    return _PADDING.sub("", _PADDED_NUMBER.sub(lambda e: e[0] if e["day"] else e[0].replace(" ", ""), text))
