"""A few editions, and ways to publish and to read them."""

from dataclasses import replace
from datetime import date, timedelta

import lxml.html

from chronicle.core.records import (
    Citation,
    Day,
    Edition,
    Entry,
    Facts,
    Figure,
    Input,
    Period,
    Place,
    Provenance,
    Quote,
    Relative,
)
from chronicle.pipeline import site
from chronicle.pipeline.site.volumes import SiteInfo, Stamp, Volume, on_show

DAY = date(2010, 1, 12)
HALF, LAST_YEAR = Period(date(2010, 1, 1), date(2010, 6, 30)), Period(date(2009, 1, 1), date(2009, 12, 31))
MARKUP = '"><script>alert(1)</script> & [here](javascript:alert(1))'
MADE = Provenance(
    "1.2.3", 41, Input(9, LAST_YEAR, "feed01"), Input(1200, HALF, "beef02"), {"model.topics": 50}
)


def entry(name, rank=1, day=DAY, **fields):
    cited = Citation(f"{name}-article", f"Séisme {name}", day, "Wire", f"https://news.example/{name}?b=1&c=2")
    plain = Entry(
        name, rank, day, f"A {name} strikes.", 2.4, (cited,), 3, (name,), {str(day): 3}, {"Wire": 3}
    )
    return replace(plain, **fields)


LIMA, PERU, TEXAS = Place("Lima", "PE", -12.04, -77.03), Place("Peru", "PE"), Place("Texas", "US")


def facts(place, *tolls):
    """A toll for each day."""
    figures = [
        Figure(dead, DAY + timedelta(n), entry(f"toll{n}").articles[0]) for n, dead in enumerate(tolls)
    ]
    return Facts(
        (place,), {"dead": replace(figures[-1], earlier=tuple(figures[:-1]) or None)} if tolls else {}
    )


def edition(*entries, **fields):
    return replace(Edition("disaster", HALF, date(2010, 7, 1), entries, provenance=MADE), **fields)


def saying(text, url):
    """An edition with this text wherever the news, or a user, can put any."""
    cited = Citation(text, text, DAY, text, url)
    related, precedents = ((Relative(name, replace(cited, title=f"{text} {name}")),) for name in "ab")
    figures = {
        "dead": Figure(9, DAY, cited, earlier=(Figure(2, DAY, cited),), quote=text, claimed_by=text),
        "money": Figure(9, DAY, cited, "EUR", quote=text, of=text),
    }
    facts = Facts((Place(text, "HT", quote=text, article=cited),), figures, Day(DAY, text, cited))
    fields = {"outlets": {text: 3}, "words": (text,), "related": related, "precedents": precedents}
    fields |= {"facts": facts, "developments": (Quote(DAY, text, cited),)}
    made = replace(MADE, settings={text: [text]})
    return edition(entry("quake", text=text, articles=(cited,), **fields), notes=(text,), provenance=made)


def told_in(language, text, rank=1):
    """An entry whose line, title, quotations and development are all this text."""
    plain = entry(f"{language}{rank}", rank, DAY + timedelta(rank))
    cited = replace(plain.articles[0], title=text, language=language)
    said = Facts((replace(LIMA, quote=text, article=cited),), {"dead": Figure(12, DAY, cited, quote=text)})
    turns = (Quote(DAY + timedelta(40), text, cited),)
    return replace(plain, text=text, language=language, articles=(cited,), facts=said, developments=turns)


QUAKE, FLOOD, SHOCK, FIRE = entry("quake"), entry("flood", 2), entry("shock", 3), entry("fire", 4)
EARLIER = edition(entry("drought", day=date(2009, 8, 1)), period=LAST_YEAR)
HISTORY = [
    edition(QUAKE, FLOOD, SHOCK, FIRE),
    edition(replace(QUAKE, text="A quake kills 20.", events=("quake", "shock")), FIRE, entry("storm", 2)),
    edition(QUAKE, FIRE),
    edition(QUAKE, FLOOD, FIRE),
]


SITE_INFO = SiteInfo(Period(date.min, date.max))


def volume(history, withdrawn=()):
    """Edition N is published at N o'clock."""
    stamps = {n: Stamp(f"{n:032x}", f"2010-08-01T{n:02}:00:00+00:00") for n in range(1, len(history) + 1)}
    plain = Volume(stamps, lambda number: history[number - 1], lambda _, entry: entry in withdrawn)
    return replace(plain, entries=plain.stamped({}, 0))


def publish(folder, *years, site_info=SITE_INFO, withdrawn=(), **options):
    """Each year is the list of its editions."""
    volumes = [volume(each, withdrawn) for each in years]
    site.write_chronicle(folder, volumes, site_info, **options)
    shown = on_show([each.issue(each.latest) for each in volumes]).edition
    site.write_front_page(folder, [(shown, [each[0].period.first.year for each in years])], site_info)
    return folder / years[-1][-1].name


def page(path):
    return lxml.html.fromstring(path.read_text("utf-8"))


def words(path):
    return " ".join(page(path).find(".//main").text_content().split())
