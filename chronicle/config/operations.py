"""How a workspace is watched and kept."""

from typing import Annotated

from pydantic import Field

from chronicle.config.fields import Count, Days, Share, Table


class CheckSettings(Table):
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
    window_articles: Count = 200_000
    """The most articles in one window of whole months. Smaller windows let a night in sooner."""


class MaintenanceSettings(Table):
    refresh_days: Days = 56
    """How many of the latest days are sampled again together, so that topics follow the news."""
    retention_days: Annotated[Count, Field(le=36_500)] = 90
    """How long superseded model files, run reports and the task logs of `chronicle up` are kept.
    Articles, editions, event ids and accepted checks are never deleted."""
    backups: Annotated[int, Field(ge=0, le=100)] = 3
    """How many of the backups that maintenance makes are kept in `backups/`."""


class SearchSettings(Table):
    replicas: Annotated[int, Field(ge=0)] | None = None
    """Of the index on OpenSearch. By default one, or none on a single node."""


class SiteSettings(Table):
    address: Annotated[str, Field(pattern=r"^(https?://[^\s?#<>\"]+)?$")] = ""
    """Where the site is served. Feeds and digests then link to it."""
    notice: str = ""
    """A sentence at the top of every page and digest."""
    whole_editions: Count | None = None
    """How many of a year's latest editions the site has in full. By default all.
    The pages of older ones list their changes only, and their JSON is served from the store."""


class AlertSettings(Table):
    late_hours: Annotated[Count, Field(le=8_760)] = 6
    """Alert when a day has been over for this long and has no edition."""
    silent_days: Annotated[Count, Field(le=28)] = 2
    """Alert when a source has delivered nothing on this many of the days on which it usually does."""
