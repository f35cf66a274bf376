"""The routes. Each is behind Airflow's login, and a workspace's need the right to read its nightly DAG."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import datetime
from functools import cache
from html import escape
from mimetypes import guess_type
from pathlib import Path
from typing import Annotated, Any, Literal
from urllib.parse import urlencode
from uuid import uuid4

from airflow.api_fastapi.core_api.security import GetUserDep, requires_authenticated
from fastapi import Depends, FastAPI, Form, HTTPException, Request, Response
from fastapi.responses import HTMLResponse, JSONResponse, RedirectResponse
from jinja2 import Environment, PackageLoader, StrictUndefined
from starlette.exceptions import HTTPException as StarletteHTTPException

from chronicle.core.errors import ChronicleError, InputError
from chronicle.core.text import counted
from chronicle.method.editing import ChangedError, UnconfirmedError, state
from chronicle.orchestration.access import form_token, may, require_editor, require_same_origin
from chronicle.orchestration.ui import MOUNT, Workspaces, base_path
from chronicle.pipeline.site.pages import is_web_address
from chronicle.pipeline.workspace import Workspace
from chronicle.service.edit import Editor
from chronicle.service.published import site_file
from chronicle.web import review
from chronicle.web.pages import PAGES, NotFoundError
from chronicle.web.review import EditForm, chosen, is_entry, submit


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
        loader=PackageLoader("chronicle.web"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters.update(number=_number, moment=_moment, duration=_duration, counted=counted)
    templates.globals["state"] = state
    templates.tests["web_address"] = is_web_address
    return templates


STATIC = Path(__file__).with_name("static")
# These pages share an origin with Airflow's login and they quote the news, so no inline script may run.
HEADERS = {
    "Content-Security-Policy": "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; "
    "frame-ancestors 'self'; form-action 'self'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "private, no-cache",
}


def create_app(workspaces: Workspaces) -> FastAPI:
    # A mount or FastAPI's own documentation would go round this dependency, so there is neither.
    app = FastAPI(openapi_url=None, dependencies=[Depends(requires_authenticated())])

    app.exception_handler(StarletteHTTPException)(_refusal)

    def readable(user: Any) -> list[str]:
        return [prefix for prefix in workspaces if may(user, "GET", prefix)]

    @contextmanager
    def opened(prefix: str, user: Any) -> Iterator[Workspace]:
        if prefix not in readable(user):
            raise HTTPException(404, "The plugin's file names no such workspace that you may read.")
        with Workspace(workspaces[prefix]) as workspace:
            yield workspace

    @app.get("/")
    def enter(user: GetUserDep) -> Response:
        if not (prefixes := readable(user)):
            raise HTTPException(403, "You may not read any of Chronicle's DAGs.")
        return RedirectResponse(f"{base_path()}/{prefixes[0]}/{next(iter(PAGES))}")

    @app.get("/static/style.css")
    @app.get("/static/frame.js")
    def static(request: Request) -> Response:
        file = STATIC / Path(request.url.path).name
        return Response(file.read_bytes(), media_type=guess_type(file)[0], headers=HEADERS)

    @app.get("/{prefix}/site/{path:path}")
    def published(prefix: str, path: str, user: GetUserDep) -> Response:
        with opened(prefix, user) as workspace:
            content = site_file(workspace, path)
        if content is None:
            raise HTTPException(404, "The site has no such file.")
        if path.endswith(".html"):
            script = f'<script src="{escape(base_path())}/static/frame.js"></script></head>'
            content = content.replace(b"</head>", script.encode(), 1)
        return Response(content, media_type=guess_type(path)[0] or "text/plain", headers=HEADERS)

    def show(prefix: str, name: str, request: Request, user: Any, **outcome: object) -> Response:
        if name not in PAGES:
            raise HTTPException(404, "There is no such page.")
        frame: dict[str, object] = {
            "base": base_path(),
            "prefix": prefix,
            "prefixes": readable(user),
            "pages": PAGES,
            "page": name,
        }
        frame |= {"token": may(user, "PUT", prefix) and form_token(user), "key": uuid4().hex}
        frame |= {"message": "", "refused": None, "is_conflict": False, "is_unconfirmed": False}
        query = {**request.query_params, "prefix": prefix}
        try:
            with opened(prefix, user) as workspace:
                if name == "entry" and outcome and not is_entry(workspace, query):
                    # What was typed for it must not land in the form of the one that took it in.
                    name = "review"
                html = render(name, frame | PAGES[name].read(workspace, query) | outcome)
            status = 409 if outcome.get("is_conflict") else 400 if "message" in outcome else 200
        except (ChronicleError, NotFoundError) as error:
            html = render("trouble", frame | {"message": str(error)})
            status = 404 if isinstance(error, NotFoundError | InputError) else 503
        return HTMLResponse(html, status, HEADERS)

    @app.get("/{prefix}/{name}")
    def page(prefix: str, name: str, request: Request, user: GetUserDep) -> Response:
        return show(prefix, name, request, user)

    @app.post("/{prefix}/ask")
    def asked(
        prefix: str, request: Request, user: GetUserDep, form: Annotated[review.AskForm, Form()]
    ) -> Response:
        """Asking changes nothing, so whoever may read may ask."""
        require_same_origin(request)
        if (form := form.with_marks()).action == "save":
            require_editor(user, prefix, request, form.token)
        try:
            with opened(prefix, user) as workspace:
                found = review.submit_query(workspace, form)
        except ChronicleError as error:
            return show(prefix, "ask", request, user, form=form, message=str(error))
        if form.action == "ask":
            return show(prefix, "ask", request, user, form=form, found=found)
        year = max((each.date for each in found.entries), default=found.period.first).year
        where = urlencode({"chronicle": form.name.strip(), "year": year})
        return RedirectResponse(f"{base_path()}/{prefix}/review?{where}", 303)

    @app.post("/{prefix}/{name}")
    def edit(
        prefix: str,
        name: Literal["review", "entry"],
        request: Request,
        user: GetUserDep,
        form: Annotated[EditForm, Form()],
    ) -> Response:
        """A form posts to its own page, so that a refusal can show there with what was typed."""
        require_editor(user, prefix, request, form.token)
        try:
            with opened(prefix, user) as workspace:
                editor = Editor(
                    workspace, chosen(workspace, request.query_params), user.get_name(), form.sent
                )
                made = submit(editor, form).edit
        except ChronicleError as error:
            kind = {
                "is_conflict": isinstance(error, ChangedError),
                "is_unconfirmed": isinstance(error, UnconfirmedError),
            }
            return show(prefix, name, request, user, message=str(error), refused=form, **kind)
        where = {
            "chronicle": editor.name,
            "year": (made.date or made.item.entry.date).year,
            "done": made.number,
        }
        return RedirectResponse(f"{base_path()}/{prefix}/review?{urlencode(where)}", 303)

    return app


def _refusal(request: Request, error: StarletteHTTPException) -> Response:
    """A page with a way on, unless a program asks for JSON."""
    if "application/json" in request.headers.get("Accept", ""):
        return JSONResponse({"detail": error.detail}, error.status_code, error.headers)
    base = base_path()
    back = request.url.replace(scheme="", netloc="") if request.method == "GET" else f"{base}/"
    login = f"{base.removesuffix(MOUNT)}/api/v2/auth/login?{urlencode({'next': back})}"
    if error.status_code == 401:
        title, message = "Please log in", "You are not logged in to Airflow, or your login has expired."
        ways = {"Log in": login}
    else:
        title = "This is not open to you" if error.status_code == 403 else "Nothing to show"
        message, ways = error.detail, {"Log in as someone else": login, "Chronicle": f"{base}/"}
    content = {"title": title, "message": message, "ways": ways}
    return HTMLResponse(render("refusal", content), error.status_code, HEADERS | dict(error.headers or {}))
