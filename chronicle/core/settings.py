"""chronicle.toml: every setting, its default and its meaning. The method's are in `method_settings`."""

import os
import tomllib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, Literal
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    ValidationError,
    field_validator,
    model_validator,
)

from chronicle.core.errors import WorkspaceError
from chronicle.core.method_settings import (
    PRESETS,
    BurstSettings,
    ChronicleSettings,
    Count,
    Days,
    LabelSettings,
    ModelSettings,
    Positive,
    RankingSettings,
    Share,
    Table,
    TextSettings,
)

DateOrder = Literal["day-first", "month-first"]
Names = Annotated[
    tuple[str, ...], BeforeValidator(lambda given: [given] if isinstance(given, str) else given)
]
URL, NAME, KEY = (f"CHRONICLE_MODEL_{part}" for part in ("URL", "NAME", "KEY"))


def _web_address(url: str) -> str:
    parts = urlsplit(url := url.strip())
    if parts.scheme not in ("http", "https") or not parts.hostname:
        raise ValueError(f'"{url}" does not start with https:// or http://. A file belongs in `paths`')
    return url


def _api_address(url: str) -> str:
    """The message leaves the address out, as it may hold a key."""
    parts = urlsplit(url := url.strip())
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0 or " " in url:
        raise ValueError("it must be the address of an API, such as http://localhost:11434/v1")
    if parts.username or parts.password or parts.query:
        raise ValueError(f"it must hold no login or query. A key belongs in {KEY}")
    return url


WebAddress = Annotated[str, AfterValidator(_web_address)]


class ColumnNames(Table):
    """Your own names for columns or JSON keys, tried before the usual ones. A dot leads into an object."""

    date: Names = ()
    """The column with the date. Like the others, one name or a list of names."""
    title: Names = ()
    """The column with the headline."""
    text: Names = ()
    """The column with an article's text, or a reference entry's."""
    id: Names = ()
    """The column with an article's id."""
    source: Names = ()
    """The column with the outlet's name."""
    url: Names = ()
    """The column with an article's address."""


class InputSettings(Table):
    """What a file cannot say about itself."""

    encoding: str | None = None
    """The encoding of tables and lists that are neither UTF-8 nor UTF-16, such as "cp1251" or "shift_jis".
    If unset, it is detected, and a note names it."""
    date_order: DateOrder | None = None
    """How to read 01/02/2024 where the other dates of its file do not tell: "day-first" or "month-first".
    If unset, such a file is refused."""
    columns: ColumnNames = ColumnNames()
    templates: dict[str, str] = Field(default={})
    """For a reference that is a sheet without sentences, by the chronicle's name: the sentence to make of
    each row, such as "{type} in {country}[ kills {deaths}]."."""

    @field_validator("encoding")
    @classmethod
    def _known_encoding(cls, encoding: str | None) -> str | None:
        try:
            "a".encode(encoding or "utf-8")
        except LookupError:
            raise ValueError(f'unknown encoding "{encoding}"; try "cp1252" or "mac_roman"') from None
        return encoding


class GuardianSettings(Table):
    """The Guardian's archive. It is used if this table is there, with the key in CHRONICLE_GUARDIAN_KEY.

    Its terms restrict storing its content and using it for machine learning. Chronicle does both.
    Changing this table fetches the days again.
    """

    sections: tuple[str, ...] = ()
    """The sections to fetch, such as "world" and "sport". By default all."""
    query: str = ""
    """Fetch only articles that match these search terms."""
    url: WebAddress = "https://content.guardianapis.com"
    """The address of the Guardian's API."""


class NewsSettings(Table):
    """Where the news comes from, and how it is fetched."""

    paths: tuple[Path, ...] = ()
    """Files and folders that every run reads along with `inbox/`, relative to the workspace."""
    feeds: tuple[WebAddress, ...] = ()
    """The addresses of RSS, Atom and JSON feeds to poll, or of OPML lists of them."""
    full_text: bool = False
    """Fetch the page of each new item in a feed for its whole text, where robots.txt allows it."""
    allow_private_addresses: bool = False
    """Follow links and redirects to private and loopback addresses.
    Feeds that you list yourself may be on such addresses without this setting."""
    trust_proxy: bool = False
    """Follow links whose names only the proxy can look up, trusting it to refuse private addresses."""
    contact: Annotated[str, Field(pattern=r"^[ -'*-~]{0,200}$")] = ""
    """A mail or web address for the User-Agent, where publishers can reach you."""
    deadline_seconds: Annotated[float, Field(gt=0, le=3600)] = 30
    """How long one request may take in all, with its redirects."""
    host_pause_seconds: Annotated[float, Field(ge=0, le=60)] = 1
    """The least time between two requests to one host for pages, or for the Guardian's archive."""
    sources: tuple[Annotated[str, Field(pattern=r"^[\w.]+:\w+$")], ...] = ()
    """Sources of your own, each an installed class as "module:Class"."""
    guardian: GuardianSettings | None = None


class CheckSettings(Table):
    """The thresholds of the data checks."""

    min_volume: Share = 0.3
    """Warn when a source delivers less than this share of what is usual for the weekday."""
    max_duplicates: Share = 0.6
    """Warn when a greater share of the articles are duplicates."""
    min_labels: Count = 10
    """Warn when a chronicle has fewer positive or negative articles."""
    max_event_share: Share = 0.8
    """Fail when one event holds a greater share of a night's or a month's articles, if 100 or more."""
    max_turnover: Share = 0.3
    """Warn when a greater share of the last edition's entries are gone."""


class BackfillSettings(Table):
    """How a backfill divides its work."""

    window_articles: Count = 200_000
    """The most articles in one window of whole months, which a backfill checks and commits together.
    Smaller windows let a nightly run in sooner. Below 10,000, the workers' parts shrink too, to a month."""


class MaintenanceSettings(Table):
    """What the weekly maintenance refreshes and keeps."""

    refresh_days: Days = 56
    """How many of the latest days are sampled again together, so that topics follow the news."""
    retention_days: Annotated[Count, Field(le=36_500)] = 90
    """How long superseded model files, run reports and the task logs of `chronicle up` are kept.
    Articles, editions, event ids and accepted checks are never deleted."""
    backups: Annotated[int, Field(ge=0, le=100)] = 3
    """How many of the backups that maintenance makes are kept in `backups/`."""


class SearchSettings(Table):
    """The search index."""

    replicas: Annotated[int, Field(ge=0)] | None = None
    """The number of replicas of the index on OpenSearch. By default one, or none on a single node.
    A cluster that enforces zone awareness may need a number."""


class SiteSettings(Table):
    """The published site. After a change, the next run writes its pages again."""

    address: Annotated[str, Field(pattern=r"^(https?://[^\s?#<>\"]+)?$")] = ""
    """Where the site is served, such as `https://example.org/news`. Feeds and digests then link to it."""
    notice: str = ""
    """A sentence at the top of every page and digest."""
    whole_editions: Count | None = None
    """How many of a year's latest editions the site has in full. By default all.
    The pages of older ones list only their changes, and their `N.json` leaves the folder: Airflow's plugin
    still serves it, but a static host does not. Remove the setting, and the next run writes them all."""


class AlertSettings(Table):
    """When Airflow raises an alert."""

    late_hours: Annotated[Count, Field(le=8_760)] = 6
    """Alert when a day has been over for this long and has no edition."""
    silent_days: Annotated[Count, Field(le=28)] = 2
    """Alert when a source has delivered nothing on this many of the days on which it usually does."""


class SubeditorSettings(Table):
    """The optional language model."""

    url: Annotated[str, AfterValidator(_api_address)] | None = None
    """The base address of an OpenAI-compatible API. Without one, nothing is sent anywhere."""
    name: str = ""
    """The model's name in that API."""
    mode: Literal["choose", "write", "off"] = "choose"
    """`write` lets the model write the lines. `off` ignores the model, and the answers that are stored."""
    budget: Annotated[int, Field(ge=0)] = 1_500_000
    """The tokens that one run may spend, in equal shares for the chronicles."""
    answer_tokens: Count = 2000
    """The maximum number of tokens in one answer, including the model's thinking."""
    timeout_seconds: Annotated[Positive, Field(le=3600)] = 60
    """How long a request may wait for the service."""
    deadline_minutes: Positive = 20
    """After this long on one chronicle, a run asks no more."""
    parallel: Annotated[Count, Field(le=64)] = 4
    """How many requests for one chronicle may be under way at once."""
    max_failures: Share = 0.2
    """Warn when a greater share of a run's requests bring no usable answer."""

    @property
    def model(self) -> str:
        return os.environ.get(NAME, "").strip() or self.name


class Settings(Table):
    preset: Literal["default", "paper"] = "default"
    """`paper` starts from the settings of Ge et al. Anything set in the file still applies."""
    seed: Annotated[int, Field(ge=0, lt=2**32)] = 0
    """The seed of all random choices."""
    timezone: ZoneInfo = ZoneInfo("UTC")
    """The zone in which a news day begins and ends."""
    top: Count = 100
    """The maximum number of entries in one year of a chronicle."""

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
        values = tomllib.loads(text)
        values.pop("encoder", None)  # The reader took its place, and a file that still has it must open.
        return Settings.model_validate(values)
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


@dataclass(frozen=True)
class Endpoint:
    url: str
    name: str
    key: str = field(default="", repr=False)


def endpoint(settings: SubeditorSettings, given: Endpoint | None = None) -> Endpoint | None:
    """`given` comes before the environment, and that before the settings."""
    url = given.url if given else os.environ.get(URL, "").strip() or settings.url
    if not url or settings.mode == "off":
        return None
    name = (given and given.name) or settings.model
    key = (given.key if given else os.environ.get(KEY, "")).strip()
    try:
        _api_address(url)
    except ValueError as error:
        raise WorkspaceError(f"The language model's address is wrong: {error}.") from None
    if not name:
        raise WorkspaceError(f"The language model has no name. Set {NAME}, or `name` under [subeditor].")
    if not (key.isascii() and key.isprintable()):
        raise WorkspaceError("The language model's key has characters that no key has. Copy it again.")
    return Endpoint(url, name, key)
