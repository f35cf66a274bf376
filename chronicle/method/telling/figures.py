"""Which of the figures that a happening's reports give is the one that stands."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date
from itertools import groupby
from typing import NamedTuple

from chronicle.core.records import Citation, Figure, Kind
from chronicle.core.text.numbers import Number
from chronicle.method import fitted
from chronicle.method.reader import SURE, Role, values
from chronicle.method.telling.witnesses import FAINT, HARM, POSSIBLE, Witness, log_odds

COUNTS: tuple[Kind, ...] = ("dead", "injured", "missing", "displaced")
VERY_SURE = 0.9
GREATEST_GAIN = 0.18
"""Of a count's probability from its setting. The fit saw few doubtful marks, and overrates them."""
AGREEMENT = 0.15
GREATEST_FALL, GREATEST_RISE = 0.3, 4
"""Beyond these, one report is more often of a part of the happening, or of several."""
_REVISION = re.compile(r"(?i)\b(?:revis(?:e[sd]?|ing)|lower(?:s|ed)|corrected|down (?:to|from) \d)")
OTHER_DOLLARS = frozenset(["AU", "CA", "HK", "NZ", "SG", "TW", "MX", "AR", "CL", "CO", "JM", "FJ"])


class Claim(NamedTuple):
    value: int | float
    witness: Witness
    probability: float
    """That the line says so, and of this happening."""
    is_vague: bool = False

    @property
    def date(self) -> date:
        return self.witness.article.date


def figures(witnesses: Sequence[Witness], day: date, country: str | None) -> dict[Kind, Figure]:
    """The first witness is the entry's own line."""
    own = witnesses[0]
    since = [each for each in witnesses if each.article.date >= min(day, own.article.date)]
    found = {kind: figure for kind in COUNTS if (figure := _count(kind, since))}
    if dead := found.get("dead"):
        found = {kind: each for kind, each in found.items() if not _is_overtaken(kind, each, dead)}
    others: dict[Kind, Figure | None] = {"magnitude": _magnitude(since), "money": _money(since, country)}
    return found | {kind: each for kind, each in others.items() if each}


def claims_of(kind: Kind, witnesses: Sequence[Witness]) -> Iterator[tuple[Claim, dict[str, float]]]:
    """Each line's count, with what speaks for its being the entry's."""
    own = witnesses[0].reading
    claims = [claim for each in witnesses if (claim := _claim(kind, each)) and claim.probability >= FAINT]
    for claim in claims:
        evidence = {
            "mark": log_odds(claim.probability / claim.witness.same),
            "same": log_odds(claim.witness.same),
            "agreed": float(_agree(claim, claims)),
            "own_kind": max((each.probability for each in own.of(kind)), default=0),
            "own_harm": max((each.probability for each in own.marks if each.role in HARM), default=0),
        }
        yield claim, evidence


def _count(kind: Kind, witnesses: Sequence[Witness]) -> Figure | None:
    weigh = fitted.facts().count.probability
    claims = [
        claim._replace(probability=min(weigh(evidence), claim.probability + GREATEST_GAIN))
        for claim, evidence in claims_of(kind, witnesses)
    ]
    own = next((e for e in claims if e.witness is witnesses[0] and e.probability >= POSSIBLE), None)
    sure = [each for each in claims if each.probability >= SURE and not each.is_vague]
    if not (course := list(_in_turn(kind, sure, own))):
        return None
    latest = course[-1]
    # What is probably out of date is left out, even if what has replaced it is in doubt.
    if any(each.value > 2 * latest.value and each.date >= latest.date for each in claims) and not _revises(
        latest
    ):
        return None
    if own and own.date >= latest.date and own.value != latest.value and not own.is_vague:
        return None
    *earlier, last = (_figure(each, claimed_by=_claimant(each, claims)) for each in course)
    return replace(last, earlier=tuple(earlier) or None)


def _claim(kind: Kind, witness: Witness) -> Claim | None:
    """Groups are added up, as in "four soldiers and six civilians". It is as sure as the least sure."""
    parts: dict[Number | None, float] = {}
    for mark in witness.reading.of(kind):
        number = values.count(witness.text, mark, witness.language)
        parts[number] = max(parts.get(number, 0), mark.probability)
    counted = [number for number, probability in parts.items() if probability >= POSSIBLE]
    if not counted or None in counted:
        return None
    numbers = [each for each in counted if each]
    others = [each for each in witness.reading.marks if each.role != kind]
    if not values.are_all_groups(witness.text, numbers, others, witness.language):
        return None
    probability = min(p if p >= POSSIBLE else 1 - p for p in parts.values()) * witness.same
    return Claim(sum(e.value for e in numbers), witness, probability, any(e.is_vague for e in numbers))


def _agree(claim: Claim, claims: Sequence[Claim]) -> bool:
    """Whether another article gives much the same."""
    others = (e for e in claims if e.witness.article != claim.witness.article and e.probability >= POSSIBLE)
    return any(abs(each.value / claim.value - 1) <= AGREEMENT for each in others)


def _in_turn(kind: Kind, claims: Sequence[Claim], own: Claim | None) -> Iterator[Claim]:
    """Each figure that stood for a while. The order of one day's reports is not known."""
    standing = None
    for _, alike in groupby(sorted(claims, key=lambda each: each.date), lambda each: each.date):
        of_the_day = sorted(alike, key=lambda each: (not _revises(each), -each.value, -each.probability))
        sound = (e for e in of_the_day if not standing or _replaces(kind, e, standing, claims))
        claim = own if own in of_the_day else next(sound, None)
        if claim and not (standing and claim.value == standing.value):
            yield (standing := claim)


def _revises(claim: Claim) -> bool:
    return bool(_REVISION.search(claim.witness.text))


def _replaces(kind: Kind, claim: Claim, standing: Claim, claims: Sequence[Claim]) -> bool:
    share, is_sound = claim.value / standing.value, claim.probability >= VERY_SURE or _agree(claim, claims)
    if share >= 1 or _revises(claim):
        return share <= GREATEST_RISE or is_sound
    # "More than 150" does not lower 156, and nor does a report that repeats an early figure.
    step = 10 ** (len(digits := str(claim.value)) - len(digits.rstrip("0")))
    is_rounded = step > 1 and standing.value < claim.value + max(step, claim.value / 4)
    is_early = any(each.value == claim.value and each.date <= standing.date for each in claims)
    return is_sound and (share >= GREATEST_FALL or kind == "missing") and not (is_rounded or is_early)


def _claimant(claim: Claim, claims: Sequence[Claim]) -> str | None:
    """A headline often drops what its article says of whose word it is."""
    alike = (e for e in claims if (e.value, e.witness.article) == (claim.value, claim.witness.article))
    return next(filter(None, (_words(each.witness, "by") for each in (claim, *alike))), None)


def _is_overtaken(kind: Kind, figure: Figure, dead: Figure) -> bool:
    """An early count of the injured means nothing beside a later toll, and the missing are found."""
    then = [each.value for each in dead.course if each.as_of <= figure.as_of]
    if kind == "missing":
        return dead.value > (then[-1] if then else 0)
    return dead.value > 2 * (then[-1] if then else dead.course[0].value)


def _magnitude(witnesses: Sequence[Witness]) -> Figure | None:
    claims = [
        Claim(value, each, mark.probability * each.same)
        for each in witnesses
        for mark in each.reading.of("magnitude")
        if mark.probability * each.same >= SURE and (value := values.magnitude(each.text, mark))
    ]
    return _figure(_most_given(claims, witnesses[0])) if claims else None


def _money(witnesses: Sequence[Witness], country: str | None) -> Figure | None:
    """Other reports are full of other sums, so one of them is not enough."""
    sums = [
        (Claim(found.value, each, mark.probability * each.same), found)
        for each in witnesses
        for mark in each.reading.of("money")[:1]
        if mark.probability * each.same >= SURE and (found := values.money(each.text, mark, each.language))
        if _words(each, "of") and not (found.is_any_dollar and country in OTHER_DOLLARS)
    ]
    claims = [claim for claim, _ in sums]
    if not (sound := [e for e in claims if e.witness.article == witnesses[0].article or _agree(e, claims)]):
        return None
    best = _most_given(sound, witnesses[0])
    currency, purpose = sums[claims.index(best)][1].currency, _words(best.witness, "of")
    return _figure(best, currency=currency, of=purpose and purpose.lower())


def _most_given(claims: Sequence[Claim], own: Witness) -> Claim:
    uses = Counter(each.value for each in claims)
    return max(claims, key=lambda each: (each.witness is own, uses[each.value], each.probability))


def _words(witness: Witness, role: Role) -> str | None:
    """A claim is better named in doubt than passed off as a fact, so it takes less to be marked."""
    best = max(witness.reading.of(role), key=lambda each: each.probability, default=None)
    return values.words(witness.text, best) if best and best.probability >= POSSIBLE else None


def _figure(claim: Claim, **more: str | None) -> Figure:
    article, quote = Citation.of(claim.witness.article), claim.witness.text
    return Figure(claim.value, claim.date, article, more.pop("currency", None), None, quote, **more)
