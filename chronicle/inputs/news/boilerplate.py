"""What is no part of an article: a news service's leavings, and notices of cookies and paywalls."""

import re
from collections.abc import Iterable

from chronicle.core.text import one_line, paragraphs
from chronicle.inputs.formats.markup import html_text, is_html, without_entities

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

MIN_NOTICE_SHARE = 0.5

_HINTS = ("ookie", "JavaScript", "avascript", " blocker", "dblock")
# A notice speaks to the visitor or of its own site. A report about cookies does neither.
_NOTICE = re.compile(
    r"""\b(we|(this|our)\ (web)?site)\b[^.!?]{0,60}\b(use|uses|using|store|stores|set|sets|place)\b
        [^.!?]{0,40}\bcookies\b(?=\W*$|[^.!?]{0,80}\b(to|and|for|on)\b)
      | \bour\ (use\ of\ cookies|cookie\ (policy|notice))
      | \b(click|clicking|select|selecting|choose|choosing)\b[^.!?]{0,20}\b(accept|reject|agree)\b
      | ^(please\ )?(accept|reject|allow|manage)\ (all\ |your\ )?cookie
      | \b(please|you\ (need\ to|must))\ (enable|disable|turn\ o(n|ff))\b
        [^.!?]{0,30}(javascript|cookies|block)
      | \bjavascript\ is\ (disabled|required|not\ available)
      | \b(wir|diese\ (web)?seite|diese\ website)\b[^.!?]{0,60}\b(verwende|nutz|setz)[^.!?]{0,40}\bcookies
      | \b(utilisons|ce\ site\ utilise|utilizamos|usamos|(sitio|web)\ utiliza|utilizziamo|sito\ utilizza
          |gebruiken|maakt\ gebruik\ van)\b[^.!?]{0,30}\bcookie""",
    re.IGNORECASE | re.VERBOSE,
)
_SMALL_PRINT = re.compile(
    r"cookie|consent|privacy|personal|browser|preferences|settings|\bads\b|advertis|partners|\baccept|\breject"
    r"|\byour?\b|datenschutz|einwillig|zustimm|données|privacidad",
    re.IGNORECASE,
)
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|\n")
LONGEST_NOTICE = 700
LEAST_HEADLINE_WORDS = 4
REMOVED, BARRED = "removed by its service", "a paywall or robot notice, not an article"

_REMOVED = re.compile(r"(?i)\[(?:removed|deleted)(?: by \w+)?\]")
_TITLES = (
    "are you (?:a )?(?:robot|human)", "access (?:to this page has been )?denied", "just a moment",
    "attention required", "(?:please )?verify(?:ing)? (?:that )?you are (?:a )?human", "human verification",
    "pardon our interruption", "(?:security|robot|bot) check", "captcha", "too many requests",
    "request (?:blocked|rejected)", "(?:error )?(?:40[134]|429|50[023])(?:\\W+(?:error|unauthorized))?",
    r"(?:40\d\W+)?(?:(?:page )?not found|forbidden)", "(?:503 )?service unavailable", "paywall",
    "(?:subscribe|register|(?:log|sign) in) to (?:read|continue)(?: reading)?",
    "subscri(?:bers? only|ption required)", r"before you continue(?: to \w+)?",
)  # fmt: skip
_TITLE = re.compile(rf"(?i)(?:.{{1,40}} [-|–] )?(?:{'|'.join(_TITLES)})\W*(?:[-|–] .{{1,40}})?")
# Each speaks to the visitor. A report about paywalls or robots does not, outside its quotes.
_BARRIERS = (
    r"\b(?:subscri(?:be|ber|ption)|register|(?:sign|log) (?:in|up))\b[^.!?]{0,60}"
    r"\bto (?:read|(?:continue|keep) reading|unlock|access|view) ?(?:this|the (?:full|rest)|on\b|[.!]|$)",
    r"^to (?:continue|keep) reading\b",
    r"^this (?:article|story|content) is [\w ]{0,30}(?:for|to) [\w ]{0,20}(?:subscribers|members)",
    r"^you(?: have|['’]ve) (?:reached|used|read) [^.!?]{0,40}\b(?:limit|free (?:articles|stories))",
    r"^already (?:a subscriber|have an account)",
    r"\byou(?: are|['’]re) (?:not a (?:ro)?bot|(?:a )?human)\b",
    r"\bunusual (?:activity|traffic) from your\b",
    r"^you (?:don['’]t|do not) have permission to access",
    r"^checking (?:if the site|your browser)|^enable javascript and cookies",
    r"^(?:sorry, )?(?:the page you|the requested url|you have been blocked)",
)
_BARRIER = re.compile("|".join(_BARRIERS), re.IGNORECASE)
_TO_THE_VISITOR = re.compile(r"(?i)\b(?:your?|we|our|please|subscri\w+|access|reference|browser|server)\b")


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


def is_list_of_headlines(markup: str) -> bool:
    """As Google News gives for a description: links to this report and to others, each with its outlet."""
    return markup.lstrip().startswith(("<a ", "<ol>")) and bool(_HEADLINE_AND_OUTLET.search(markup))


def without_notices(text: str) -> str:
    """Nothing is left of a text that is a notice. An article loses the paragraphs that are."""
    if not any(hint in text for hint in _HINTS):
        return text
    kept = "\n".join(paragraph for paragraph in text.split("\n") if not _is_notice(paragraph))
    return "" if _is_notice(text) and _is_small_print(kept) else kept


def placeholder(title: str, text: str) -> str | None:
    """The reason to set the record aside. A true headline is worth keeping without its text."""
    if _REMOVED.fullmatch(title) or (not title and _REMOVED.fullmatch(text)):
        return REMOVED
    if len(title) < 120 and _TITLE.fullmatch(title) and (not text or _is_to_the_visitor(text)):
        return BARRED
    return BARRED if len(title.split()) < LEAST_HEADLINE_WORDS and stands_in(text) else None


def stands_in(text: str) -> bool:
    """Whether the text is only a notice."""
    if len(text) > LONGEST_NOTICE or not _TO_THE_VISITOR.search(text):
        return bool(_REMOVED.fullmatch(text))
    sentences = [each for each in _SENTENCE_END.split(text) if not re.search('["“”]', each)]
    return any(map(_BARRIER.search, sentences[:2])) and _is_to_the_visitor(text)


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


def _is_notice(text: str) -> bool:
    """Whether it has a sentence that only a notice would have, and is mostly small print."""
    if not any(hint in text for hint in _HINTS):
        return False
    sentences = _SENTENCE_END.split(text)
    small_print = sum(len(each) for each in sentences if _SMALL_PRINT.search(each) or _NOTICE.search(each))
    return any(map(_NOTICE.search, sentences)) and small_print >= MIN_NOTICE_SHARE * len(text)


def _is_small_print(text: str) -> bool:
    """Buttons and headings aside."""
    return all(len(line) < 40 or _SMALL_PRINT.search(line) for line in text.split("\n"))


def _is_to_the_visitor(text: str) -> bool:
    said = sum(len(each) for each in _SENTENCE_END.split(text[:5000]) if _TO_THE_VISITOR.search(each))
    return len(text) <= 2 * LONGEST_NOTICE and (2 * said >= len(text) or len(text) < 40)
