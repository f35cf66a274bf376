import pytest

from chronicle.core.errors import WorkspaceError
from chronicle.core.method_settings import PRESETS
from chronicle.core.settings import Settings, parse_settings, read_settings


def parse(text):
    return parse_settings(text, "chronicle.toml")


def test_an_empty_file_gives_the_defaults():
    assert parse("") == Settings()


def test_a_file_that_has_the_former_encoder_setting_still_opens():
    assert parse('encoder = "minilm"\ntop = 7') == parse("top = 7")


def test_a_setting_changes_nothing_else():
    expected = Settings().model_dump()
    expected["model"]["topics"] = 7
    assert parse("[model]\ntopics = 7").model_dump() == expected


@pytest.mark.parametrize("preset", PRESETS)
def test_a_preset_sets_all_that_it_lists(preset):
    found = parse(f"preset = '{preset}'").model_dump()
    assert {name: {key: found[name][key] for key in table} for name, table in PRESETS[preset].items()} == (
        PRESETS[preset]
    )


def test_the_file_overrides_its_preset_key_by_key():
    model = parse("preset = 'paper'\n[model]\nsweeps = 3").model
    assert (model.sweeps, model.beta_event) == (3, 0.0001)


def test_a_chronicle_may_have_settings_of_its_own():
    settings = parse("[chronicles.war]\ntop = 5")
    assert (settings.chronicle("war").top, settings.chronicle("sports").top) == (5, None)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("top = ", "not valid TOML.*line"),
        ("[model]\ntopcs = 3", "model.topcs: no such setting"),
        ("top = 0", "top: .*greater than or equal to 1"),
        ("[model]\nalpha = nan", "model.alpha: "),
        ("timezone = 'Mars/Olympus'", "timezone: "),
        ("preset = 'best'", "preset: .*'paper'"),
        ("preset = 'paper'\nmodel = 3", "model: "),
        ("top = 0\nseed = -1", "seed: .*; top: "),
    ],
)
def test_a_mistake_is_named_with_its_file(text, message):
    with pytest.raises(WorkspaceError, match=f"^chronicle.toml.*{message}"):
        parse(text)


def test_the_file_is_utf8_with_or_without_a_byte_order_mark(tmp_path):
    path = tmp_path / "chronicle.toml"
    path.write_text("top = 7", encoding="utf-8-sig")
    assert read_settings(path).top == 7
    path.write_text("top = 7", encoding="utf-16")
    with pytest.raises(WorkspaceError, match="not UTF-8"):
        read_settings(path)
