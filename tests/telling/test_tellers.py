from datetime import timedelta

import pytest

from chronicle.method.telling.options import FirstParagraph
from tests.telling.reports import DAY, report, tell


def test_an_articles_lines_are_its_title_and_two_sentences_without_their_labels():
    text = "LIMA (Wire) - A quake hit Peru. It killed 40 people. Nobody knows more."
    lines = report("UPDATE 2-Quake hits Peru", text).lines
    assert [each.written for each in lines] == [
        "Quake hits Peru",
        "A quake hit Peru.",
        "It killed 40 people.",
    ]
    assert lines[2].counts[0].value == 40


def test_an_article_with_no_title_and_no_whole_sentence_still_has_a_line():
    assert [len(each.written.split()) for each in report("", "word " * 100).lines] == [45]


def test_a_report_is_told_before_a_question_about_it():
    question = report("Why did the ferry sink off Orlin?")
    told = tell(question, report("A ferry sinks off the coast of Orlin"), indirect=[question])
    assert (told.line.written, told.quoted) == ("A ferry sinks off the coast of Orlin", 1)


def test_the_toll_is_the_later_one_and_the_day_is_the_first():
    told = tell(
        *(report(f"Ferry sinks off Orlin, killing {n} people", days=d) for n, d in ((20, 0), (90, 2)))
    )
    assert ("90" in told.line.written, told.date) == (True, DAY)


def test_a_toll_that_was_revised_down_is_not_replaced_by_the_earlier_one():
    early = report("Ferry sinks off Orlin, killing 90 people, witness says")
    later = (report(f"Ferry {verb} off Orlin, killing 34 people", days=1) for verb in ("sinks", "capsizes"))
    assert "34" in tell(early, *later).line.written


def test_a_long_sentence_is_offered_only_as_far_as_a_clause_within_45_words():
    sank = "A ferry sank off the coast of Orlin on Friday"
    lines = report("Ferry sinks", f"{sank}, as {'very ' * 40}high waves rose.").lines
    assert [each.written for each in lines] == ["Ferry sinks", f"{sank}."]


@pytest.mark.parametrize(
    "barred",
    [
        "Ferry sank off Orlin yesterday, killing 20",
        "Factbox: Ferry sinks off Orlin, killing 20",
        "Ferry sinks off Orlin, killing 20 and ...",
    ],
)
def test_no_yesterday_explainer_or_cut_title_is_printed(barred):
    assert [line.written for line in tell(report(barred), report("Orlin ferry lost")).best_lines] == [
        "Orlin ferry lost"
    ]


def test_the_landfall_is_told_on_its_own_day_and_not_the_warning():
    landfall = [report(f"Hurricane Zorb {verb} Cuba", days=2) for verb in ("makes landfall in", "slams into")]
    warning = report("Cuba braces as Hurricane Zorb could strengthen")
    told = tell(warning, *landfall, indirect=[warning])
    assert (told.quoted > 0, told.date) == (True, DAY + timedelta(2))


def test_the_day_is_the_one_that_the_first_report_names():
    told = tell(report("Ferry sinks off Orlin", "A ferry sank off Orlin on Saturday, killing 20 people."))
    assert told.date == DAY - timedelta(2)


def test_in_another_language_the_line_is_what_the_reports_agree_on():
    titles = ["Wetter bleibt mild", "Fähre sinkt vor Orlin", "Fähre vor Orlin gesunken", "Orlin: Fähre sinkt"]
    told = tell(*(report(title, language="de") for title in titles))
    assert "Fähre" in told.line.written


def test_the_paper_quotes_the_first_paragraph_of_the_earliest_article():
    [told] = FirstParagraph().tell([[report("Later", "No.", 1), report("First", "One. Two.\nThree.")]])
    assert (told.line.written, told.date, told.quoted) == ("One. Two.", DAY, 1)
