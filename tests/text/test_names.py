from chronicle.core.text.tokens import is_title_case, name_votes


def test_names_are_the_words_capitalised_inside_sentences():
    texts = ["Floods reach Aldovar after rain", "Rain closes roads in Aldovar", "Rain Closes Many Roads"]
    votes = name_votes(texts, lambda word: [word.lower()])
    assert [votes[word] > 0 for word in ("aldovar", "rain", "roads", "floods")] == [True, False, False, False]


def test_title_case_ignores_short_words():
    assert is_title_case("Ferry Sinks in a Storm off Aldovar")
    assert not is_title_case("Ferry sinks near Aldovar")
