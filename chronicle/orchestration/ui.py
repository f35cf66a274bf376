"""The Airflow plugin: it mounts the pages, and links to them from the menu and from each task."""

from functools import cached_property
from typing import TYPE_CHECKING, Any
from urllib.parse import urlencode, urlsplit

from airflow.sdk import BaseOperatorLink, conf
from airflow.sdk.plugins_manager import AirflowPlugin

from chronicle.orchestration import PREFIX
from chronicle.orchestration.operators import ChronicleOperator, PublishOperator

if TYPE_CHECKING:
    from chronicle.web import Workspaces


__all__ = ["plugin"]
MOUNT = "/chronicle"


def plugin(workspaces: "Workspaces | None" = None) -> type[AirflowPlugin]:
    """`workspaces` maps each DAG prefix to its folder. By default there is one: CHRONICLE_WORKSPACE."""
    pages = _LateApp(dict(workspaces or {PREFIX: None}))
    view = {"name": "Chronicle", "href": f"{_root()}{MOUNT}/", "destination": "nav", "url_route": "chronicle"}
    parts = {
        "name": "chronicle",
        "fastapi_apps": [{"app": pages, "url_prefix": MOUNT, "name": "Chronicle"}],
        "external_views": [view | {"nav_top_level": True}],
        "operator_extra_links": [ReportLink()],
    }
    return type("ChroniclePlugin", (AirflowPlugin,), parts)


class ReportLink(BaseOperatorLink):
    name = "Report"
    operators = [ChronicleOperator, PublishOperator]  # noqa: RUF012

    def get_link(self, operator: Any, *, ti_key: Any) -> str:
        prefix = ti_key.dag_id.rpartition("_")[0]
        query = urlencode({"run": f"{ti_key.dag_id}/{ti_key.run_id}"})
        return f"{_root()}{MOUNT}/{prefix}/report?{query}"


class _LateApp:
    """Every process of Airflow loads the plugin, and only the API server should pay for its pages."""

    def __init__(self, workspaces: "Workspaces") -> None:
        self._workspaces = workspaces

    @cached_property
    def _app(self) -> Any:
        from chronicle.orchestration.host import AirflowHost
        from chronicle.web.app import create_app

        return create_app(self._workspaces, AirflowHost(_root(), MOUNT))

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        await self._app(scope, receive, send)


def _root() -> str:
    """Airflow may itself be served under a path."""
    return urlsplit(conf.get("api", "base_url", fallback="") or "").path.rstrip("/")
