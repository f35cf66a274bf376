"""What a news service leaves in a title or a text besides the article."""

import re
from collections.abc import Iterable

from chronicle.formats.markup import html_text, is_html, without_entities
from chronicle.formats.text import one_line, paragraphs

TAIL_CHARS = 400
_INLINE_TAG = re.compile(r"(?i)</(?:a|b|i|em|strong|span|font)>|<img\s")
_WITHHELD = re.compile(r"(?i)\W*only available in [\w ,&]{1,50} plans?\W*")
_CUT = re.compile(r"\s*(?:…|\.\.\.)?\s*\[\+?\d+ (?:chars|characters|symbols)\]$|\s*\[(?:…|\.\.\.)\]$")
_INVITATION = re.compile(
    r"""(?:^|(?<=[\s.!?…’”"')]))
        (?:Continue\ reading|Read\ (?:more|the\ full\ (?:story|article)))\ ?(?:\.\.\.|…|»|→|>>)$
      | (?:^|(?<=[.!?…\n\]]))\ ?(?:Continue\ reading|Read\ [Mm]ore|View\ Full\ Coverage\ on\ Google\ News)$
      | (?:^|(?<=\s))The\ post\ .{1,300}\ (?:appeared\ first|first\ appeared)\ on\ .{1,80}$""",
    re.VERBOSE,
)
_PROMOTION = re.compile(
    r"""(?:^|(?<=[.!?”"]\ ))(?:•\ )?(?:
        (?:Sign\ up|Subscribe|Download|Get\ (?:our|the)|To\ get\ it)\b[^.!?\n]{0,100}
            \b(?:newsletters?|e-?mails?|inbox|app|podcast|briefing|rundown)\b[^.!?\n]{0,100}
      | (?:Sign\ up|Subscribe|Click|Tap)\ (?:for\ free,?\ )?here\b[^.!?\n]{0,100}
      | (?:Follow|See\ all)\ (?:our|us|the\ latest|(?:all\ )?the\ day’s|live)\b[^.!?\n]{0,80}
      | (?:Editor['’]s\ [Nn]ote:\ )?(?:A\ version\ of\ t|T)his\ (?:story|article)
            \ (?:is\ part\ of|(?:first\ |originally\ )?appeared\ in)\ [^\n]{1,400}
      | [A-Z][\w ]{0,40}\ [Nn]ewsletter\ brings\ you\ [^\n]{1,200}
    )(?:[.!]\ ?|$)""",
    re.VERBOSE | re.MULTILINE,
)
_BULLETED_HEADLINES = re.compile(r"(?:• [^\n]{0,150}[^.\n](?:\n|$)){1,4}")
_HASHTAGS = re.compile(r"(?:\s+#[^\W\d]\w{0,60}){2,}$")
_MEDIUM = re.compile(r"(?i) [\[(](?:video|audio|photos|watch)[\])]$")
_SUFFIX = re.compile(r" [-–—|] ([^-–—|]{2,60}|\S{2,60})$")
_HEADLINE_AND_OUTLET = re.compile(r"</a>(?:&nbsp;|\s)*<font\b")


def is_list_of_headlines(markup: str) -> bool:
    """As Google News gives for a description: links to this report and to others, each with its outlet."""
    return markup.lstrip().startswith(("<a ", "<ol>")) and bool(_HEADLINE_AND_OUTLET.search(markup))


def plain_title(title: str, outlet: str) -> str:
    title = _MEDIUM.sub("", one_line(_plain(title)))
    if outlet and title.endswith(f" - {outlet}"):
        return title.removesuffix(f" - {outlet}")
    suffix = _SUFFIX.search(title[-70:])
    names = {_letters(outlet), _letters(outlet.partition(".")[0])} - {""}
    return title.removesuffix(suffix[0]) if suffix and _letters(suffix[1]) in names else title


def plain_text(versions: Iterable[str], title: str, outlet: str) -> str:
    """The first version that says something. If a service has cut that short, the longest."""
    cut = []
    for version in filter(None, dict.fromkeys(versions)):
        if is_list_of_headlines(version) or (title and _BULLETED_HEADLINES.fullmatch(version)):
            continue
        text = _without_promotions(_without_tail(_plain(version)))
        if (
            outlet
            and len(text) < TAIL_CHARS
            and _letters(text) == _letters(title + outlet) != _letters(title)
        ):
            continue
        if found := _CUT.search(text[-50:]):
            cut.append(text.removesuffix(found[0]) + "…")
        elif text:
            return max([text, *cut], key=len)
    return max(cut, key=len, default="")


def _plain(text: str) -> str:
    if is_html(text):
        text = html_text(text, without_pointers=True)
    elif "<" in text and _INLINE_TAG.search(text):
        text = "\n".join(map(html_text, text.splitlines()))
    text = without_entities(text)
    return "" if len(text) < TAIL_CHARS and _WITHHELD.fullmatch(text) else paragraphs(text)


def _without_tail(text: str) -> str:
    tail = text[-TAIL_CHARS:]
    found = any(word in tail for word in ("ead", "appeared", "Coverage")) and _INVITATION.search(tail)
    return text.removesuffix(found[0]).rstrip() if found else text


def _without_promotions(text: str) -> str:
    if "#" in (tail := text[-TAIL_CHARS:]) and (found := _HASHTAGS.search(tail)):
        text = text.removesuffix(found[0])
    return paragraphs(_PROMOTION.sub("", text))


def _letters(text: str) -> str:
    return re.sub(r"\W", "", text.casefold()).removeprefix("the")
