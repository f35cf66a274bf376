"""The routes. Each is behind the host's login, and a workspace's need the right to read it."""

import hmac
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property, partial
from html import escape
from mimetypes import guess_type
from pathlib import Path
from typing import Annotated, Literal, cast
from urllib.parse import urlencode
from uuid import uuid4

from fastapi import APIRouter, Depends, FastAPI, Form, HTTPException, Request, Response
from fastapi.responses import HTMLResponse, JSONResponse, RedirectResponse
from starlette.exceptions import HTTPException as StarletteHTTPException

from chronicle.core.errors import ChronicleError, InputError
from chronicle.method.editing import ChangedError, UnconfirmedError
from chronicle.service import Workspace
from chronicle.service.edit import Editor
from chronicle.service.published import site_file
from chronicle.web import Host, User, Workspaces
from chronicle.web.pages import PAGES, AskForm, EditForm, NotFoundError, View, render

STATIC = Path(__file__).with_name("static")
# These pages share an origin with the host's login and they quote the news, so no inline script may run.
HEADERS = {
    "Content-Security-Policy": "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; "
    "frame-ancestors 'self'; form-action 'self'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "private, no-cache",
}
FOREIGN = "This form is not from one of Chronicle's pages. Open that again."

router = APIRouter()


def create_app(workspaces: Workspaces, host: Host) -> FastAPI:
    def admit(request: Request, user: Annotated[User, Depends(host.user)]) -> None:
        request.state.visit = Visit(workspaces, host, user, request)

    # A mount or FastAPI's own documentation would go round this dependency, so there is neither.
    app = FastAPI(openapi_url=None, dependencies=[Depends(admit)])
    app.include_router(router)
    app.exception_handler(StarletteHTTPException)(partial(_refusal, host))
    return app


@dataclass(frozen=True)
class Visit:
    """One request of a user who is logged in."""

    workspaces: Workspaces
    host: Host
    user: User
    request: Request

    @cached_property
    def readable(self) -> list[str]:
        return list(filter(self.user.may_read, self.workspaces))

    @property
    def token(self) -> str:
        """Another site can make a browser post with its cookies, but cannot read this from our pages."""
        return hmac.digest(
            self.host.secret.encode(), f"chronicle form {self.user.id}".encode(), "sha256"
        ).hex()

    def require_editor(self, prefix: str, token: str) -> None:
        if not self.user.may_edit(prefix):
            raise HTTPException(403, f"Editing needs a role that may edit the DAG {prefix}_nightly.")
        self.require_same_origin()
        if not hmac.compare_digest(token.encode(), self.token.encode()):
            raise HTTPException(403, FOREIGN)

    def require_same_origin(self) -> None:
        if self.request.headers.get("Sec-Fetch-Site", "same-origin") != "same-origin":
            raise HTTPException(403, FOREIGN)

    @contextmanager
    def open(self, prefix: str) -> Iterator[View]:
        if prefix not in self.readable:
            raise HTTPException(404, "The plugin's file names no such workspace that you may read.")
        with Workspace(self.workspaces[prefix]) as workspace:
            yield View(workspace, prefix, self.request.query_params, self.host)

    def show(self, prefix: str, name: str, **outcome: object) -> Response:
        """`outcome` is what came of a form, for the page's template."""
        frame: dict[str, object] = {
            "base": self.host.base_path,
            "prefix": prefix,
            "prefixes": self.readable,
            "pages": PAGES,
            "page": name,
            "token": self.user.may_edit(prefix) and self.token,
            "key": uuid4().hex,
        }
        frame |= {"message": "", "refused": None, "is_conflict": False, "is_unconfirmed": False}
        try:
            with self.open(prefix) as view:
                if name == "entry" and outcome and not view.names_an_entry():
                    # What was typed for it must not land in the form of the one that took it in.
                    name = "review"
                html = render(name, frame | PAGES[name].read(view) | outcome)
            status = 409 if outcome.get("is_conflict") else 400 if "message" in outcome else 200
        except (ChronicleError, NotFoundError) as error:
            html = render("trouble", frame | {"message": str(error)})
            status = 404 if isinstance(error, NotFoundError | InputError) else 503
        return HTMLResponse(html, status, HEADERS)

    def to_review(self, prefix: str, **where: object) -> Response:
        return RedirectResponse(f"{self.host.base_path}/{prefix}/review?{urlencode(where)}", 303)


def _admitted(request: Request) -> Visit:
    return cast(Visit, request.state.visit)


Admitted = Annotated[Visit, Depends(_admitted)]


@router.get("/")
def enter(visit: Admitted) -> Response:
    if not visit.readable:
        raise HTTPException(403, "You may not read any of Chronicle's DAGs.")
    return RedirectResponse(f"{visit.host.base_path}/{visit.readable[0]}/{next(iter(PAGES))}")


@router.get("/static/style.css")
@router.get("/static/frame.js")
def static(request: Request) -> Response:
    file = STATIC / Path(request.url.path).name
    return Response(file.read_bytes(), media_type=guess_type(file)[0], headers=HEADERS)


@router.get("/{prefix}/site/{path:path}")
def site(visit: Admitted, prefix: str, path: str) -> Response:
    with visit.open(prefix) as view:
        content = site_file(view.workspace, path)
    if content is None:
        raise HTTPException(404, "The site has no such file.")
    if path.endswith(".html"):
        script = f'<script src="{escape(visit.host.base_path)}/static/frame.js"></script></head>'
        content = content.replace(b"</head>", script.encode(), 1)
    return Response(content, media_type=guess_type(path)[0] or "text/plain", headers=HEADERS)


@router.get("/{prefix}/{name}")
def page(visit: Admitted, prefix: str, name: str) -> Response:
    if name not in PAGES:
        raise HTTPException(404, "There is no such page.")
    return visit.show(prefix, name)


@router.post("/{prefix}/ask")
def ask(visit: Admitted, prefix: str, form: Annotated[AskForm, Form()]) -> Response:
    """Asking changes nothing, so whoever may read may ask."""
    visit.require_same_origin()
    if (form := form.with_marks()).action == "save":
        visit.require_editor(prefix, form.token)
    try:
        with visit.open(prefix) as view:
            found = form.submit(view.workspace)
    except ChronicleError as error:
        return visit.show(prefix, "ask", form=form, message=str(error))
    if form.action == "ask":
        return visit.show(prefix, "ask", form=form, found=found)
    year = max((each.date for each in found.entries), default=found.period.first).year
    return visit.to_review(prefix, chronicle=found.name, year=year)


@router.post("/{prefix}/{name}")
def edit(
    visit: Admitted, prefix: str, name: Literal["review", "entry"], form: Annotated[EditForm, Form()]
) -> Response:
    """A form posts to its own page, so that a refusal can show there with what was typed."""
    visit.require_editor(prefix, form.token)
    try:
        with visit.open(prefix) as view:
            editor = Editor(view.workspace, view.chronicle, visit.user.name, form.sent)
            made = form.submit(editor).edit
    except ChronicleError as error:
        kind = {
            "is_conflict": isinstance(error, ChangedError),
            "is_unconfirmed": isinstance(error, UnconfirmedError),
        }
        return visit.show(prefix, name, message=str(error), refused=form, **kind)
    year = (made.date or made.item.entry.date).year
    return visit.to_review(prefix, chronicle=editor.name, year=year, done=made.number)


def _refusal(host: Host, request: Request, error: StarletteHTTPException) -> Response:
    """A page with a way on, unless a program asks for JSON."""
    if "application/json" in request.headers.get("Accept", ""):
        return JSONResponse({"detail": error.detail}, error.status_code, error.headers)
    base = host.base_path
    back = request.url.replace(scheme="", netloc="") if request.method == "GET" else f"{base}/"
    login = host.login_address(str(back))
    if error.status_code == 401:
        title, message = "Please log in", "You are not logged in, or your login has expired."
        ways = {"Log in": login}
    else:
        title = "This is not open to you" if error.status_code == 403 else "Nothing to show"
        message, ways = error.detail, {"Log in as someone else": login, "Chronicle": f"{base}/"}
    content = {"title": title, "message": message, "ways": ways}
    return HTMLResponse(render("refusal", content), error.status_code, HEADERS | dict(error.headers or {}))
