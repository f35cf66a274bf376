"""The Airflow plugin. To add a page, write its function and template, and list it in `pages.PAGES`."""

from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Any
from urllib.parse import urlencode, urlsplit

from airflow.sdk import BaseOperatorLink, conf
from airflow.sdk.plugins_manager import AirflowPlugin

from chronicle.orchestration import PREFIX
from chronicle.orchestration.operators import ChronicleOperator, PublishOperator

__all__ = ["plugin"]
MOUNT = "/chronicle"
Workspaces = Mapping[str, Path | str | None]


def plugin(workspaces: Workspaces | None = None) -> type[AirflowPlugin]:
    """`workspaces` maps each DAG prefix to its folder. By default there is one: CHRONICLE_WORKSPACE."""
    pages = _LateApp(dict(workspaces or {PREFIX: None}))
    view = {"name": "Chronicle", "href": f"{base_path()}/", "destination": "nav", "url_route": "chronicle"}
    parts = {
        "name": "chronicle",
        "fastapi_apps": [{"app": pages, "url_prefix": MOUNT, "name": "Chronicle"}],
        "external_views": [view | {"nav_top_level": True}],
        "operator_extra_links": [ReportLink()],
    }
    return type("ChroniclePlugin", (AirflowPlugin,), parts)


def base_path() -> str:
    """Airflow may itself be served under a path."""
    return urlsplit(conf.get("api", "base_url", fallback="") or "").path.rstrip("/") + MOUNT


class ReportLink(BaseOperatorLink):
    name = "Report"
    operators = [ChronicleOperator, PublishOperator]  # noqa: RUF012

    def get_link(self, operator: Any, *, ti_key: Any) -> str:
        prefix = ti_key.dag_id.rpartition("_")[0]
        return f"{base_path()}/{prefix}/report?{urlencode({'run': f'{ti_key.dag_id}/{ti_key.run_id}'})}"


class _LateApp:
    """Every process of Airflow loads the plugin, and only the API server should pay for its pages."""

    def __init__(self, workspaces: Workspaces) -> None:
        self._workspaces = workspaces

    @cached_property
    def _app(self) -> Any:
        from chronicle.web import create_app

        return create_app(self._workspaces)

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        await self._app(scope, receive, send)
