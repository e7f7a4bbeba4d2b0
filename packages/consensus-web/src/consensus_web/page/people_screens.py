"""Signing in, the accounts, and their roles."""

from flask import Blueprint, Response, redirect, render_template, request
from werkzeug.wrappers import Response as AnyResponse

from consensus_web import request_checks
from consensus_web.page.frame import Frame
from consensus_web.sign_in import clerk_facts

_PROTECT = "https://challenges.cloudflare.com https://*.protect.clerk.com"
# What Clerk's docs ask for. Only this screen has it, and it shows nothing that a user wrote.
_CLERK_POLICY = (
    f"default-src 'none'; script-src 'self' {{api}} {_PROTECT}; frame-src {_PROTECT}; "
    "connect-src 'self' {api} https://*.protect.clerk.com:*; style-src 'self' 'unsafe-inline'; "
    "img-src 'self' data: https://img.clerk.com; worker-src 'self' blob:; "
    "base-uri 'none'; frame-ancestors 'none'"
)

routes = Blueprint("people", __name__)


@routes.get("/sign-in")
def sign_in() -> Response:
    """Show the ways in."""
    clerk = clerk_facts()
    response = Response(render_template("sign_in.html", clerk=clerk))
    if clerk["On"]:
        response.headers["Content-Security-Policy"] = _CLERK_POLICY.format(api=clerk["FrontendApi"])
    return response


@routes.get("/account")
def own_account() -> AnyResponse:
    """Lead to the caller's own account."""
    return redirect(f"/users/{request_checks.caller().me().me.id}")


@routes.get("/users")
def users() -> str:
    """Show the accounts."""
    return Frame().render("users.html")


@routes.get("/users/<user_id>")
def user(user_id: str) -> str:
    """Show an account, with its tokens and what it has done."""
    frame, offset = Frame(), request.args.get("offset", 0, type=int)
    return frame.render(
        "user.html",
        about=frame.client.read_user(id=user_id),
        done=frame.client.activity(id=user_id, offset=offset),
        offset=offset,
        has_session=request_checks.cookie_name() in request.cookies,
    )


@routes.get("/projects/<project_id>/roles")
def roles(project_id: str) -> str:
    """Show who has which role in a project."""
    frame = Frame()
    return frame.render("roles.html", project=frame.project(project_id))
