"""The numbers of a text in any language, and those that are counts, such as the 43 of "43 dead"."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from decimal import Decimal
from functools import cache
from typing import NamedTuple

from unicode_rbnf import RbnfEngine

from chronicle.core.text.dates import mentions
from chronicle.core.text.lexicon import END, LETTER, START, UNSPACED, any_of, lexicon, locale
from chronicle.core.text.tokens import LemmasOf, is_title_case


class Number(NamedTuple):
    value: int
    """0 unless it is a whole number. "2.5" and "two three" are not."""
    start: int
    end: int
    is_vague: bool
    """As "dozens" is. Its value is then the least that it may mean."""


def numerals(text: str, language: str = "en") -> Iterator[Number]:
    """Whatever they stand for: prices, ages and dates too."""
    grammar = _grammar(language)
    for match in grammar.number.finditer(text):
        vague = grammar.vague.get(match[0].lower(), 0)
        amount = vague or grammar.amount(match[0].lower())
        yield Number(int(amount) if amount == int(amount) else 0, *match.span(), bool(vague))


_DIGITS = (
    r"\d{1,3}(?:(?:,\d\d)*(?:,\d{3})+|(?:[\s'’٬]\d{3})+|(?:\.\d{3})+)(?!\d)"
    r"|\d{1,12}(?:[.٫%s]\d{1,3})?(?![.,]?\d)"
)


class _Grammar:
    def __init__(self, language: str) -> None:
        own, (words, powers) = lexicon(language), _spelled(language)
        self.vague, self.words = own.vague, words | own.numbers
        self.multiples = _compact(language) | powers | own.multiples
        self.point = locale(language).number_symbols["latn"]["decimal"]
        digits, multiple = _DIGITS % self.point, any_of(self.multiples)
        word = any_of([*self.words, *powers])
        # It spares most words a look at each number's.
        initials = "".join(sorted({each[0] for each in (*self.words, *powers, *self.vague, "a", "half")}))
        start = rf"(?=[\d{initials}])(?<![\d.,])(?:(?=\d)|(?<![a-z]){START}|(?={UNSPACED}))"
        if language == "en":
            first = r"(?:half )?a(?= (?:dozen|hundred|thousand|million|billion)\b)(?! hundred and)"
            spelled = rf"{first}|(?:a (?=hundred))?{word}\b(?:(?:[ -]|(?<=dred) and ){word}\b)*"
            rest = rf"(?:(?:[ -](?=\w\w))?{multiple}s?\b)?"
        else:  # "zweihundertzehn", "2 mil 500", "3万5千"
            spelled = rf"{word}(?:[ -]?{word})*{END}(?:(?<= mil) \d{{1,3}}\b)?"
            times = rf"(?:\s?{multiple}{END}(?:\.(?= ))?)"
            rest = rf"(?:{times}+(?: ?(?:\d{{1,4}}(?![.,]?\d)|{spelled}))?)*"
        self.number = re.compile(rf"{start}(?:{any_of(self.vague)}{END}|(?:{digits}|{spelled}){rest})", re.I)
        self._part = re.compile(rf"{digits}|\band\b|{any_of([*self.words, *self.multiples])}")

    def amount(self, written: str) -> Decimal:
        parts, terms = [e for e in self._part.findall(written) if e != "and"], list[Decimal]()
        for part in parts:
            if times := self.multiples.get(part):
                lesser = sum(each for each in terms if each < times)
                terms = [*(each for each in terms if each >= times), Decimal(lesser or 1) * times]
                continue
            value = self._digits(part, len(parts) > 1) if part[0].isdecimal() else Decimal(self.words[part])
            if terms and terms[-1] % 10 ** len(str(int(value))):
                return Decimal(0)
            terms.append(value)
        return Decimal(sum(terms)) / (2 if written.startswith("half ") else 1)

    def _digits(self, written: str, is_multiplied: bool) -> Decimal:
        """Three digits are a group in any language, but for those of "1.250 million"."""
        whole, *others = re.split(r"\D", written)
        if len(others) == 1 and (len(others[0]) < 3 or (is_multiplied and self.point in written)):
            return Decimal(f"{whole}.{others[0]}")
        return Decimal("".join([whole, *others]))


_grammar = cache(_Grammar)


def _spelled(language: str) -> tuple[dict[str, int], dict[str, int]]:
    """By CLDR's rules, in every gender and case: the words that are added, and those for 100 and 1,000."""
    words, powers = dict[str, int](), dict[str, int]()
    with suppress(ValueError):  # It has no rules for this language.
        spell = RbnfEngine.for_language(language).format_number
        one = any_of(spell(1).text_by_ruleset.values())
        powers = {re.sub(rf"^{one} ?(?=.)", "", spell(each).text.lower()): each for each in (100, 1000)}
        for value in (*range(1, 100), *range(100, 1000, 100)):
            for rules, written in spell(value).text_by_ruleset.items():
                parts = re.split("[ -]", written.lower())
                is_a_sum = all(e in words for e in parts) and sum(words[e] for e in parts) == value
                is_new = not is_a_sum and powers.keys().isdisjoint(parts)
                if is_new and not rules.endswith(("days", "financial")):
                    words.setdefault(written.lower(), value)
        if (hundred := spell(101).text.lower().split()[0]) not in words | powers:  # "ciento uno"
            words[hundred] = 100 if " " in spell(101).text else 101
    return words, powers


def _compact(language: str) -> dict[str, int]:
    """From CLDR's patterns, such as "00 Mio'.'" for ten million. A single letter is more often a unit."""
    found: dict[str, int] = {}
    for plurals in locale(language).compact_decimal_formats.values():
        for size, form in (each for forms in plurals.values() for each in forms.items()):
            if match := re.fullmatch(
                rf"(0+)\s?([^\d\s.]{{2,}}|{UNSPACED})\.?", form.pattern.replace("'", "")
            ):
                found[match[2].lower()] = int(size) // 10 ** (len(match[1]) - 1)
    return found


class Count(NamedTuple):
    value: int
    is_running_total: bool
    seems_a_toll: bool = False
    """By the nearest word of harm. That is enough for ranking, which sees too many lines to read them."""


_NO_COUNT_BEFORE = re.compile(rf"(?i)(?<={LETTER})|(?<=[$£€¥:/–-])|(?<=aged )|(?<=[,.] )\d\d, ")
_NO_COUNT_AFTER = re.compile(
    r"(?i)[\w%/–-]|[.,:]\d|, (?:was|is) "
    r"| (?:percent|per cent|billion|(?:year|month|week|day|hour|minute)s?)\b"
)
_A_SUM = re.compile(r"(?i)(?:[\d ](?:[kmb]|[mbt]l?n)|[br]illion|lakh|crore|llions|\ba million)$|\d\.\d{3}$")
_COUNTED = re.compile(r"(?i) (?:people|dead|killed|died|deaths|injured|wounded|missing)\b")
_CLAUSE_END = re.compile(r"[,;:.?!] |[，；：。？！、।،]|(?<=[一-鿿]) ")
_RUNNING_TOTAL = re.compile(r"(?i)\btoll\b")
_DEATH = frozenset(["kill", "dead", "die", "death", "drown", "perish", "slay", "body", "massacre"])
_OTHER_HARM = frozenset(["injure", "wound", "hurt", "miss", "flee", "displace", "homeless"])
_UNITS = ("year", "month", "week", "day", "hour", "minute", "percent", "meter", "kilometer")
NEAR = 3
"""In words, or twice as many letters of a script without spaces."""
MOST = 10**12
_ANY_DAY = date(2000, 7, 1)


def numbers(text: str, language: str = "en") -> Iterator[Number]:
    """Those that may be counts. Prices, ages, scores and dates are not."""
    for each in numerals(text, language):
        if not 0 < each.value < MOST or _NO_COUNT_BEFORE.match(text, each.start):
            continue
        is_date = any(e.start <= each.start < e.end for e in mentions(text, _ANY_DAY, language))
        if language != "en":
            cues = _cues(language)
            if not cues.unit.match(text, each.end) and (not is_date or cues.harm.match(text, each.end + 1)):
                yield each
        elif not (_NO_COUNT_AFTER.match(text, each.end) or _A_SUM.search(text, each.start, each.end)):
            is_label = re.search(r"\w [A-Z]\w* $", text[: each.start]) and not is_title_case(text)
            if not (is_date or is_label) or _COUNTED.match(text, each.end):  # "Flight 447" is a label.
                yield each


def counts(text: str, lemmas_of: LemmasOf, language: str = "en") -> tuple[Count, ...]:
    found = list(numbers(text, language))
    if language != "en":
        return tuple(_by_stems(text, found, _cues(language)))
    return tuple(_by_lemmas(text, each, lemmas_of) for each in found)


def _by_lemmas(text: str, number: Number, lemmas_of: LemmasOf) -> Count:
    before, after = _CLAUSE_END.split(text[: number.start])[-1], _CLAUSE_END.split(text[number.end :])[0]
    near, is_total = (*lemmas_of(before)[-1:], *lemmas_of(after)[:NEAR]), bool(_RUNNING_TOTAL.search(before))
    harm = next((each for each in near if each in _DEATH or each in _OTHER_HARM), "")
    return Count(number.value, is_total, harm in _DEATH if harm else is_total)


class _Cues(NamedTuple):
    unit: re.Pattern[str]
    harm: re.Pattern[str]
    total: re.Pattern[str]
    clause_end: re.Pattern[str]


def conjunction(language: str) -> str:
    """A regular expression for its "and", with the spaces."""
    return re.escape(str(locale(language).list_patterns["standard"]["2"]).format("", ""))


@cache
def _cues(language: str) -> _Cues:
    own, known = lexicon(language), locale(language)._data["unit_patterns"]
    forms = (
        e for unit in known if unit.partition("-")[2] in _UNITS for e in known[unit].get("long", {}).values()
    )
    units = any_of(each[3:].strip() for each in forms if each.startswith("{0}"))
    return _Cues(
        re.compile(rf"(?i){LETTER}|[%/–-]|[.,:]\d|\s?(?:%|km|{units}|{own.units}){END}"),
        re.compile(rf"(?i){START}(?:(?P<dead>{own.dead})|{own.harmed})"),
        re.compile(rf"(?i){START}(?:{own.total}){END}"),
        re.compile(f"{_CLAUSE_END.pattern}|{conjunction(language)}"),
    )


_WORD = rf"(?:[^\w]*(?:{LETTER}+|{UNSPACED}{{1,2}}))"
_FIRST_WORDS = re.compile(rf"{_WORD}{{,{NEAR + 1}}}")


def _by_stems(text: str, found: list[Number], cues: _Cues) -> Iterator[Count]:
    """Few languages have lemmas here. "One" is mostly an article, so it counts only as a lone toll."""
    plain = [each for each in found if each.value > 1 or text[each.start].isdecimal()]
    for each in plain or found:
        since = max((e.end for e in plain if e.end <= each.start), default=0)
        until = min((e.start for e in plain if e.start >= each.end), default=len(text))
        before = cues.clause_end.split(text[since : each.start])[-1]
        after = cues.clause_end.split(text[each.end : until])[0]
        ahead, behind = (
            len(e[0]) if (e := _FIRST_WORDS.match(side)) else 0 for side in (after, before[::-1])
        )
        near = [*cues.harm.finditer(after, 0, ahead)][:1] or [
            *cues.harm.finditer(before, len(before) - behind)
        ]
        is_total = bool(cues.total.search(before))
        is_toll = bool(near[-1]["dead"] if near else is_total and re.search(cues.harm, text))
        if plain or is_toll:
            yield Count(each.value, is_total and is_toll, is_toll)
