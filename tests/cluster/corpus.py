"""The least news that gives a chronicle."""

from datetime import date

import chronicle
from chronicle import fiction
from chronicle.core.locations import locate
from chronicle.core.records import Period

EXAMPLES = Period(date(2023, 11, 1), date(2023, 12, 31))
BUILT = Period(date(2024, 1, 1), date(2024, 1, 31))
NAME = "disasters"


def make_workspace(location, scratch):
    news = fiction.generate(Period(EXAMPLES.first, BUILT.last))
    news.write_news(scratch / "news")
    reference = fiction.write_reference(news.reference(NAME, EXAMPLES), scratch / "references")
    chronicle.init(location, references=reference)
    root = locate(location)
    for path in (scratch / "news").iterdir():
        (root / "inbox" / path.name).write_bytes(path.read_bytes())
    return root


def site_files(root):
    site = root / "site"
    return {
        path.relative_to(site).as_posix(): path.read_bytes() for path in site.rglob("*") if path.is_file()
    }
