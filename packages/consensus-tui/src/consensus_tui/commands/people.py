"""Accounts, their tokens and their roles."""

from datetime import datetime
from typing import get_args
from urllib.parse import urlsplit

import click

from consensus_core import Invalid, NotFound, answers
from consensus_core.rules.access import accounts
from consensus_core.rules.access.roles import Role
from consensus_core.rules.access.tokens import LINK_HOURS
from consensus_tui.shared import hints, output
from consensus_tui.shared.session import Session, json_option, offset_option, with_session

_ROLES: dict[str, Role | None] = {role.lower().rstrip("s"): role for role in get_args(Role)}
_DID = {
    "thread": "commented",
    "reply": "replied",
    "resolved": "resolved",
    "applied": "applied",
    "revision": "wrote",
}

user_option = click.option("--user", help="The account's login; by default your own.")
display_option = click.option("--display", help="The name that is shown.")
email_option = click.option("--email", help="A person's address.")


@click.group()
def users() -> None:
    """List, add, change and remove accounts."""


@users.command("list")
@json_option
@with_session
def list_users(session: Session, *, as_json: bool) -> None:
    """List the accounts."""
    found = session.client.list_users()
    if as_json:
        return output.say_json(found)
    rows = [(each.login, each.display, each.type, each.email or "") for each in found.users]
    return output.table(("Login", "Name", "Type", "Email"), rows, empty="")


@users.command("add")
@click.argument("login")
@email_option
@display_option
@click.option("--program", is_flag=True, help="Make a Service account, and not a person's.")
@with_session
def add_user(
    session: Session, *, login: str, email: str | None, display: str | None, program: bool
) -> None:
    """Make an account."""
    session.client.create_user(
        type="service" if program else "user", login=login, email=email or "", display=display or ""
    )
    way_in = f"tokens add NAME --user {login}" if program else f"invite {login}"
    role = hints.command(f"consensus roles set {login} {'service' if program else 'member'}")
    output.say(
        f"Added. Give it a role, as with `{role}`, then: {hints.command(f'consensus {way_in}')}"
    )


@users.command("change")
@click.argument("user")
@click.option("--login", help="A new login. The account keeps its history.")
@email_option
@display_option
@with_session
def change_user(
    session: Session, *, user: str, login: str | None, email: str | None, display: str | None
) -> None:
    """Change an account."""
    if (login or email) and not session.client.me().admin:
        raise Invalid("only the Administrator changes a login or an email")
    now = session.client.update_user(id=user, login=login, email=email, display=display).user
    output.say(" · ".join(filter(None, (now.login, now.display, now.email))))


@users.command("remove")
@click.argument("user")
@with_session
def remove_user(session: Session, *, user: str) -> None:
    """Delete an account with its roles and tokens. What it wrote stays."""
    session.client.delete_user(id=user)
    output.say("Removed.")


@click.command()
@click.argument("user", metavar="[LOGIN]", required=False)
@click.option("--email", help="If LOGIN has no account, create one with this address.")
@click.option(
    "--hours", type=float, default=LINK_HOURS, show_default=True, help="How long the link lasts."
)
@json_option
@with_session
def invite(
    session: Session, *, user: str | None, email: str | None, hours: float, as_json: bool
) -> None:
    """Print a link that signs someone in once. With no LOGIN, the link is for you."""
    if user and not accounts.lookup(session.client.list_users().users, user):
        if not email:
            raise NotFound(f"no account has the login {user}; add --email to make it")
        session.client.create_user(type="user", login=user, email=email)
    invitation = session.client.invite(id=_account(session, user), hours=hours)
    if as_json:
        return output.say_json(invitation)
    output.say(invitation.link)
    output.mention(f"It signs {invitation.login} in once, until {_time(invitation.expires)}.")
    if user and urlsplit(invitation.link).hostname in ("127.0.0.1", "localhost"):
        setting = hints.command("consensus call write_settings Url=ADDRESS")
        output.mention(f"For a link that works elsewhere: {setting}")
    return None


@click.group()
def tokens() -> None:
    """List, add and revoke an account's tokens."""


@tokens.command("list")
@user_option
@json_option
@with_session
def list_tokens(session: Session, *, user: str | None, as_json: bool) -> None:
    """List the tokens."""
    held = session.client.read_user(id=_account(session, user)).user.tokens
    if as_json:
        return output.say_json(held)
    rows = [
        (t.name, _time(t.created), _time(t.last_used) if t.last_used else "never") for t in held
    ]
    return output.table(("Name", "Made", "Last used"), rows, empty="It has no tokens.")


@tokens.command("add")
@click.argument("name")
@user_option
@with_session
def add_token(session: Session, *, name: str, user: str | None) -> None:
    """Create a token, and print it. It is never shown again."""
    output.say(session.client.mint_token(id=_account(session, user), name=name).token)


@tokens.command("revoke")
@click.argument("name")
@user_option
@with_session
def revoke_token(session: Session, *, name: str, user: str | None) -> None:
    """Revoke a token."""
    session.client.revoke_token(id=_account(session, user), name=name)
    output.say("Revoked.")


@click.command()
@click.argument("user", metavar="[LOGIN]", required=False)
@offset_option
@json_option
@with_session
def activity(session: Session, *, user: str | None, offset: int, as_json: bool) -> None:
    """List what an account has done. With no LOGIN, list your own activity."""
    found = session.client.activity(id=_account(session, user), offset=offset)
    if as_json:
        return output.say_json(found)
    rows = [(_time(e.at), e.plan.title, _DID[e.kind], _detail(e)) for e in found.activity]
    output.table(("When", "Plan", "Did", "What"), rows, empty="Nothing yet.")
    return output.mention_more("--offset", found.next_offset)


@click.group()
def roles() -> None:
    """List and set the roles in a project."""


@roles.command("list")
@json_option
@with_session
def list_roles(session: Session, *, as_json: bool) -> None:
    """List who has which role."""
    project = _project(session)
    if as_json:
        return output.say_json(project.roles)
    known = session.client.list_users().users
    held = ((account, project.roles.of_account(account)) for account in known)
    rows = [(account.login, account.display, role) for account, role in held if role]
    return output.table(("Login", "Name", f"Role in {output.plain(project.name)}"), rows, empty="")


@roles.command("set")
@click.argument("user", metavar="LOGIN")
@click.argument("role", type=click.Choice([*_ROLES, "none"], case_sensitive=False))
@with_session
def set_role(session: Session, *, user: str, role: str) -> None:
    """Give an account a role, or take it away."""
    project = _project(session)
    session.client.set_role(project=project.id, id=user, role=_ROLES.get(role))
    output.say(
        f"{user} has {'no role' if role == 'none' else f'the role {role}'} in {project.name}."
    )


def _account(session: Session, user: str | None) -> str:
    return user or session.client.me().me.id


def _project(session: Session) -> answers.ListedProject:
    listed, name = session.client.list_projects().projects, session.known_project()
    found = [project for project in listed if name in (None, project.id, project.name)]
    if len(found) != 1:
        choices = [f"{project.id}  {project.name}" for project in found or listed]
        raise Invalid("name one project with --project", candidates=choices)
    return found[0]


def _time(moment: datetime) -> str:
    return f"{moment.astimezone():%Y-%m-%d %H:%M}"


def _detail(deed: answers.Activity) -> str:
    return f"revision {deed.revision}" if deed.revision else output.brief(deed.text or "")
