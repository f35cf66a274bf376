from dataclasses import replace
from datetime import date

import pytest

from chronicle.core.fingerprints import article_key
from chronicle.core.records import Article, Citation
from chronicle.method.editing.removal import Corrected

LINE = "The mayor was arrested for fraud on Monday."
LONG = f"{LINE[:-1]}, after an inquiry of two years."
REPORT = Article("1", date(2021, 3, 1), "Mayor held", f"LIMA (Wire) - {LINE} He is 61.", "Wire")


def has_replaced(earlier, line, **changes):
    versions = [earlier, replace(earlier, **changes)]
    return Corrected({article_key(earlier): versions}).has_replaced(Citation.of(earlier), line)


@pytest.mark.parametrize("text", [REPORT.text, LONG])
@pytest.mark.parametrize(
    "changes",
    [
        {"title": "Correction", "text": f"We wrongly said {LINE.lower()} He was not."},
        {"title": "RETRACTED: Mayor held"},
        {"title": "Mayor held [Withdrawn]"},
        {"text": LONG.replace("was", "was not")},
        {"text": f"{LINE[:-1]}, a forged letter claimed."},
    ],
)
def test_a_line_goes_with_any_change_to_its_sentence_or_a_retraction(text, changes):
    assert has_replaced(replace(REPORT, text=text), LINE, **changes)


@pytest.mark.parametrize("line", [LINE, f"LIMA — {LINE}", f"Mayor held | {LINE}", "Mayor held"])
@pytest.mark.parametrize("text", [LINE, LONG])
def test_it_stays_when_other_sentences_change(line, text):
    earlier = replace(REPORT, text=f"LIMA (Wire) - {text} He is 61.")
    assert not has_replaced(earlier, line, text=f"LIMA (Wire) - {text} He is 62. Troops were withdrawn.")


def test_a_new_title_is_quoted_though_the_old_one_had_its_words():
    assert not has_replaced(REPORT, "Mayor", title="Mayor")
    assert has_replaced(REPORT, "Mayor held", title="Mayor held no office")
