"""The routes by which people get in, which are not operations."""

from http import HTTPStatus

from flask import Blueprint, Flask, Response, request

from consensus_core import Invalid, TooMany, Unauthorized, Unavailable
from consensus_core.rules import limits
from consensus_core.rules.settings import ClerkSettings
from consensus_core.rules.wire import Json
from consensus_web import clerk, request_checks
from consensus_web.answers import json_response
from consensus_web.rest import json_body, read_body

_RETRY_SECONDS = "60"
_SIGN_INS = ("sign_in", "signing.open_session")
_SMALL = 256 * limits.KB

routes = Blueprint("signing", __name__)


def install(app: Flask) -> None:
    """Serve the routes, and hold off an address whose sign-ins keep failing."""
    app.register_blueprint(routes)

    @app.before_request
    def hold_off() -> None:
        if request.endpoint in _SIGN_INS:
            limit = request_checks.owner().read_sign_in_limit(address=str(request.remote_addr))
            if limit.blocked:
                raise TooMany("too many sign-ins have failed from your address; wait a minute")

    @app.after_request
    def count(response: Response) -> Response:
        if request.endpoint in _SIGN_INS and response.status_code == HTTPStatus.UNAUTHORIZED:
            try:
                request_checks.owner().count_failed_sign_in(address=str(request.remote_addr))
            except Unavailable as failure:
                # A guess that cannot be counted must not learn that it was wrong.
                return json_response(failure.to_wire(), failure.status)
        if response.status_code == HTTPStatus.TOO_MANY_REQUESTS:
            response.headers["Retry-After"] = _RETRY_SECONDS
        return response


@routes.post("/session")
def open_session() -> Response:
    """Trade a link's secret, a token or a Clerk session for a cookie that no script can read."""
    shown = json_body(_SMALL).get("Token")
    if not (isinstance(shown, str) and shown.strip()):
        raise Invalid("Token is required")
    try:
        session = request_checks.showing(shown.strip()).sign_in()
    except Unauthorized as refusal:
        if refusal.message == "unknown token":
            raise Unauthorized("that link or token is used up, expired or mistyped") from None
        raise
    response = json_response({"Login": session.login})
    response.set_cookie(
        request_checks.cookie_name(),
        session.token,
        expires=session.expires,
        secure=request_checks.is_secure(),
        httponly=True,
        samesite="Lax",  # Strict would show a link from a chat the sign-in screen
    )
    return response


@routes.delete("/session")
def close_session() -> Response:
    """End the session, here and in the browser."""
    try:
        ended = request_checks.caller().sign_out().ended
    except Unauthorized:
        ended = 0
    response = json_response({"Ended": ended})
    response.delete_cookie(request_checks.cookie_name(), secure=request_checks.is_secure())
    return response


@routes.get("/api/clerk")
def about_clerk() -> Response:
    """Say how people sign in through Clerk, if they do."""
    return json_response(clerk_facts())


@routes.post("/api/clerk/webhook")
def webhook() -> Response:
    """Follow an event that Clerk has signed."""
    body, settings = (
        read_body(_SMALL),
        request_checks.owner().own_settings().clerk or ClerkSettings(),
    )
    clerk.check_signature(settings.webhook_secret, body, dict(request.headers))
    message = request.headers.get("svix-id") or request.headers["webhook-id"]
    sent = {"Event": limits.parse_json(body, "the body"), "Message": message}
    return json_response(request_checks.owner().call("follow_clerk", sent))


def clerk_facts() -> Json:
    """Give all of Clerk's settings that anyone may know."""
    settings = request_checks.owner().own_settings()
    on, given = settings.clerk_api is not None, settings.clerk or ClerkSettings()
    return {
        "On": on,
        "Required": on and request_checks.is_stranger(),
        "PublishableKey": given.publishable_key or None,
        "FrontendApi": settings.clerk_api,
        "Pricing": given.pricing or None,
    }
