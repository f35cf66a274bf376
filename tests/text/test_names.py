from chronicle.core.text.tokens import find_names, is_title_case


def test_names_are_the_words_capitalised_inside_sentences():
    texts = ["Floods reach Aldovar after rain", "Rain closes roads in Aldovar", "Rain Closes Many Roads"]
    found = find_names(texts, ["aldovar", "rain", "roads", "floods"], lambda word: [word.lower()])
    assert found == [True, False, False, False]


def test_title_case_ignores_short_words():
    assert is_title_case("Ferry Sinks in a Storm off Aldovar")
    assert not is_title_case("Ferry sinks near Aldovar")
