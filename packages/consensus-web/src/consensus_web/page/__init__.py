"""The page: screens rendered here, and small modules that keep them live.

A screen only reads. Whatever changes something is a call to the API, which a template declares
with `api(...)`.
"""

from http import HTTPStatus
from urllib.parse import urlencode

from flask import Blueprint, Flask, Response, g, redirect, render_template, request
from jinja2 import StrictUndefined
from werkzeug.wrappers import Response as AnyResponse

from consensus_core import ConsensusError, Unauthorized
from consensus_web.answers import json_response
from consensus_web.page import (
    assets,
    board_screens,
    build_screens,
    council_screens,
    dialogs,
    helpers,
    model_screens,
    people_screens,
    plan_screens,
    regions,
    run_screens,
    screens,
    search,
)

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
    "connect-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)


def install(app: Flask) -> None:
    """Serve the page."""
    page = Blueprint("page", __name__, template_folder="templates")
    for part in (
        assets,
        screens,
        search,
        plan_screens,
        people_screens,
        run_screens,
        build_screens,
        model_screens,
        council_screens,
        board_screens,
        dialogs,
    ):
        page.register_blueprint(part.routes)
    page.after_request(_protected)
    page.after_request(_abridged)
    page.register_error_handler(ConsensusError, _refused)
    app.register_blueprint(page)
    app.jinja_env.undefined = StrictUndefined
    app.jinja_env.trim_blocks = app.jinja_env.lstrip_blocks = True
    app.jinja_env.globals.update(helpers.GLOBALS)
    app.jinja_env.filters.update(helpers.FILTERS)


def _protected(response: Response) -> Response:
    response.headers.setdefault("Content-Security-Policy", _POLICY)
    return response


def _abridged(response: Response) -> Response:
    """Leave out what the page has. Only what shows the sidebar is ever refreshed."""
    if "frame" in g and g.frame.has_sidebar and response.status_code == HTTPStatus.OK:
        had = request.headers.get(regions.HEADER, "")
        response.set_data(regions.abridged(response.get_data(as_text=True), had))
    return response


def _refused(error: ConsensusError) -> AnyResponse:
    if "text/html" not in request.headers.get("Accept", ""):
        return json_response(error.to_wire(), error.status)
    if isinstance(error, Unauthorized):
        return redirect(f"/sign-in?{urlencode({'next': request.full_path.rstrip('?')})}")
    heading = HTTPStatus(error.status).phrase
    return Response(render_template("refused.html", heading=heading, error=error), error.status)
