"""The templates, with everything escaped."""

from collections.abc import Mapping
from datetime import datetime
from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined

from chronicle.editing.forms import state
from chronicle.plurals import counted
from chronicle.publish.templating import is_web_address


def render(name: str, content: Mapping[str, object]) -> str:
    return _templates().get_template(f"{name}.html").render(content)


def _number(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 100 or value == int(value) else f"{value:.3g}"


def _moment(stamp: str) -> str:
    return f"{datetime.fromisoformat(stamp):%Y-%m-%d %H:%M} UTC"


def _duration(seconds: float) -> str:
    return f"{seconds:.1f} s" if seconds < 120 else f"{seconds / 60:,.0f} min"


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=PackageLoader("chronicle.orchestration.ui"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters.update(number=_number, moment=_moment, duration=_duration, counted=counted)
    templates.globals["state"] = state
    templates.tests["web_address"] = is_web_address
    return templates
