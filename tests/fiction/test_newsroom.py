import csv
import json
import os
import re
import subprocess
import sys
from collections import Counter
from datetime import date
from statistics import mean

import pytest

from chronicle.core.errors import InputError
from chronicle.core.records import Period
from chronicle.fiction import TOPICS, generate, write_reference

YEAR = Period(date(2021, 1, 1), date(2021, 12, 31))
MARCH = Period(date(2021, 3, 1), date(2021, 3, 31))


@pytest.fixture(scope="module")
def sample():
    return generate(YEAR)


@pytest.mark.parametrize("period", [MARCH, Period(date(2021, 6, 13), date(2021, 6, 18))])
def test_a_day_does_not_depend_on_the_period(sample, period):
    part = generate(period)
    assert part.articles == tuple(article for article in sample.articles if article.date in period)
    assert {story.summary for story in part.stories} <= {story.summary for story in sample.stories}


def test_only_the_seed_changes_the_news():
    script = (
        "from datetime import date; from chronicle.core.records import Period;"
        "from chronicle.fiction import generate;"
        "print(ascii(generate(Period(date(2021, 3, 1), date(2021, 3, 31))).articles))"
    )
    printed = subprocess.check_output(
        [sys.executable, "-c", script], env=os.environ | {"PYTHONHASHSEED": "7"}
    )
    assert printed.decode().strip() == ascii(generate(MARCH).articles)
    assert generate(MARCH, seed=1) != generate(MARCH)


def test_days_are_busy_and_weekends_quieter(sample):
    counts = Counter(article.date for article in sample.articles)
    assert list(counts) == list(YEAR)
    assert 12 <= mean(counts.values()) <= 15
    assert mean(counts[day] for day in YEAR if day.weekday() >= 5) < 0.85 * mean(counts.values())


def test_volume_scales_stories_but_empties_no_day():
    spring = Period(date(1912, 2, 1), date(1912, 4, 30))
    assert 2.5 < len(generate(spring, volume=3).stories) / len(generate(spring).stories) < 3.5
    assert {article.date for article in generate(spring, volume=0).articles} == set(spring)


def test_the_truth_matches_the_articles(sample):
    articles = {article.id: article for article in sample.articles}
    covered = [article_id for story in sample.stories for article_id in story.article_ids]
    assert len(articles) == len(sample.articles)
    assert len(covered) == len(set(covered))
    assert set(covered) < set(articles)
    for story in sample.stories:
        assert story.report_ids <= story.article_ids
        if story.date in YEAR:
            assert min(articles[report].date for report in story.report_ids) == story.date
        assert all(story.summary not in articles[report].text for report in story.report_ids)


def test_coverage_is_an_imperfect_guide_to_importance(sample):
    major, minor = (
        [len(story.article_ids) for story in sample.stories if story.major == size] for size in (True, False)
    )
    assert mean(major) > 3 * mean(minor)
    assert min(major) <= 2
    assert max(minor) >= 6


def test_the_news_is_as_untidy_as_real_news(sample):
    assert any(not article.text for article in sample.articles)
    assert any(re.match(r"[A-Z]+ — ", article.text) for article in sample.articles)
    copies = Counter((article.date, article.title, article.text) for article in sample.articles)
    assert sum(count > 1 for count in copies.values()) > 100


def test_every_template_is_filled_in(sample):
    lines = [story.summary for story in sample.stories]
    for article in sample.articles:
        assert "Fictional" in article.source
        assert article.url.startswith("https://news.example/")
        assert not article.text or article.text.count("\n") == 1
        lines += [article.title, *article.text.splitlines()]
    flaw = re.compile(r"[][{}<>|]|  | [,.]|[a-z],?\d|^[a-z]|\b(\w+) \1\b")
    assert [line for line in lines if flaw.search(line)] == []


@pytest.mark.parametrize("topic", TOPICS)
def test_a_reference_lists_the_major_stories(sample, topic, tmp_path):
    reference = sample.reference(topic, YEAR)
    assert 25 <= len(reference.examples) <= 35
    path = write_reference(reference, tmp_path / "references")
    assert path.name == f"{topic}.csv"
    assert list(csv.DictReader(path.read_text(encoding="utf-8").splitlines())) == [
        {"date": str(example.date), "text": example.text} for example in reference.examples
    ]


def test_a_reference_is_never_empty(sample):
    with pytest.raises(InputError, match="gardening"):
        sample.reference("gardening", YEAR)


def test_news_is_written_by_month(sample, tmp_path):
    sample.write_news(tmp_path)
    paths = sorted(tmp_path.iterdir())
    assert [path.name for path in paths] == [f"2021-{month:02}.jsonl" for month in range(1, 13)]
    rows = [json.loads(line) for path in paths for line in path.read_text(encoding="utf-8").splitlines()]
    assert list(rows[0]) == ["id", "date", "title", "text", "source", "url"]
    assert [(row["date"], row["text"]) for row in rows] == [(str(a.date), a.text) for a in sample.articles]
