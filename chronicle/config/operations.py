"""How a workspace is watched and kept."""

from typing import Annotated

from pydantic import Field

from chronicle.config.fields import Count, Days, Share, Table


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
