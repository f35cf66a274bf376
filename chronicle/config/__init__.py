"""chronicle.toml: every setting, its default and its meaning."""

import tomllib
from pathlib import Path
from typing import Annotated, Any, Literal
from zoneinfo import ZoneInfo

from pydantic import Field, ValidationError, model_validator

from chronicle.config.fields import Count, Table
from chronicle.config.method import (
    PRESETS,
    BurstSettings,
    ChronicleSettings,
    LabelSettings,
    ModelSettings,
    RankingSettings,
    TextSettings,
)
from chronicle.config.news import NewsSettings
from chronicle.config.operations import (
    AlertSettings,
    BackfillSettings,
    CheckSettings,
    MaintenanceSettings,
    SearchSettings,
    SiteSettings,
)
from chronicle.config.subeditor import SubeditorSettings
from chronicle.errors import WorkspaceError
from chronicle.formats import InputSettings


class Settings(Table):
    preset: Literal["default", "paper"] = "default"
    """`paper` starts from the settings of Ge et al. Anything set in the file still applies."""
    seed: Annotated[int, Field(ge=0, lt=2**32)] = 0
    """The seed of all random choices."""
    timezone: ZoneInfo = ZoneInfo("UTC")
    """The zone in which a news day begins and ends."""
    top: Count = 100
    """The maximum number of entries in one year of a chronicle."""
    encoder: str = "none"
    """A sentence model for `find`: `minilm`, the name of another ONNX model on Hugging Face, or a folder
    with `tokenizer.json` and `onnx/model.onnx`. The shipped weights were fitted with `minilm`."""
    news: NewsSettings = NewsSettings()
    input: InputSettings = InputSettings()
    text: TextSettings = TextSettings()
    bursts: BurstSettings = BurstSettings()
    labels: LabelSettings = LabelSettings()
    model: ModelSettings = ModelSettings()
    ranking: RankingSettings = RankingSettings()
    subeditor: SubeditorSettings = SubeditorSettings()
    checks: CheckSettings = CheckSettings()
    backfill: BackfillSettings = BackfillSettings()
    maintenance: MaintenanceSettings = MaintenanceSettings()
    search: SearchSettings = SearchSettings()
    site: SiteSettings = SiteSettings()
    alerts: AlertSettings = AlertSettings()
    chronicles: dict[str, ChronicleSettings] = Field(default={})

    @model_validator(mode="before")
    @classmethod
    def _start_from_preset(cls, given: dict[str, Any]) -> dict[str, Any]:
        preset = PRESETS.get(str(given.get("preset")), {})
        return given | {
            name: table | given.get(name, {})
            for name, table in preset.items()
            if isinstance(given.get(name, {}), dict)
        }

    def chronicle(self, name: str) -> ChronicleSettings:
        return self.chronicles.get(name, ChronicleSettings())


def parse_settings(text: str, origin: object) -> Settings:
    try:
        return Settings.model_validate(tomllib.loads(text))
    except tomllib.TOMLDecodeError as error:
        raise WorkspaceError(f"{origin} is not valid TOML: {error}. Correct that line.") from error
    except ValidationError as error:
        faults = "; ".join(
            f"{'.'.join(map(str, fault['loc']))}: "
            + ("no such setting" if fault["type"] == "extra_forbidden" else fault["msg"])
            for fault in error.errors()
        )
        raise WorkspaceError(f"{origin}: {faults}. docs/settings.md lists the settings.") from error


def read_settings(path: Path) -> Settings:
    try:
        return parse_settings(path.read_text(encoding="utf-8-sig"), path)
    except UnicodeDecodeError as error:
        raise WorkspaceError(f"{path} is not UTF-8. Save it again as UTF-8.") from error
