from chronicle.pipeline.checks import error, validate


def outcome(values, subject="Monday"):
    rows = [(f"a size of {value}", value) for value in values]
    return validate("suite", subject, [error("size", "1 to 3", "Shrink it.").between(rows, 1, 3)])[0]


def test_values_on_the_bounds_pass_and_so_does_nothing_at_all():
    assert outcome([1, 3]).passed
    assert outcome([]).passed


def test_a_failure_says_what_was_expected_what_was_found_and_what_to_do():
    assert str(outcome([2, 4])) == "Check size on Monday: expected 1 to 3; found a size of 4. Shrink it."


def test_many_faults_are_cut_short():
    assert outcome(range(4, 40)).found == "a size of 4; a size of 5; a size of 6; and 33 more"


def test_a_failure_keeps_its_id_and_another_subject_has_another():
    assert outcome([4]).id == outcome([5]).id != outcome([4], "Tuesday").id
