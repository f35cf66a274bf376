import pytest

from chronicle.core.text.sentences import shortened

SANK = "A ferry sank off Marnaholt on Friday"


@pytest.mark.parametrize(
    ("sentence", "short"),
    [
        (f"{SANK}, raising fears for the season.", f"{SANK}."),
        (f"{SANK}, police said, as storms went on.", f"{SANK}, police said."),
        ("Ferry sinks off Marnaholt coast; Rovers win", "Ferry sinks off Marnaholt coast"),
        (f"{SANK}, killing 40 people.", None),
        (f"{SANK}, and rebels were to blame, the army said.", None),
        (f"{SANK} — the third this year — in a storm.", None),
        ('The mayor called it "a sad day, and a shame" for the whole town.', None),
    ],
)
def test_a_sentence_is_cut_only_where_it_keeps_its_sense(sentence, short):
    assert shortened(sentence, 12) == short
