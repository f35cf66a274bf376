from random import Random

import pytest

from chronicle.fiction import StoryFacts


@pytest.mark.parametrize(
    ("template", "sentence"),
    [
        ("a [oil|oil] refinery", "An oil refinery"),
        ("A <18-18>-day strike and a <180-180>-day truce", "An 18-day strike and a 180-day truce"),
        ("a union", "A union"),
        ("<3-3> of <1200-1200>", "Three of 1,200"),
        ("<6-6>00 or <5-5>,000", "600 or 5,000"),
        ("[[deep|deep]|deep]", "Deep"),
    ],
)
def test_sentences_are_grammatical(template, sentence):
    assert StoryFacts({}, Random(0)).sentence(template) == sentence


def test_a_fact_is_drawn_once():
    facts = StoryFacts({"crowd": "<10-9999>", "march": "{crowd} people"}, Random(0))
    assert facts.sentence("{march}") == facts.sentence("{crowd} people")
