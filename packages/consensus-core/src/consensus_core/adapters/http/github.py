"""Reads and merges a pull request, through GitHub's REST API."""

import re
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from http import HTTPStatus
from itertools import count
from typing import Any

import httpx

from consensus_core.adapters.http.exchange import Service
from consensus_core.adapters.http.policy import Policy, TransientError, asked_wait, check_passing
from consensus_core.ports import Stop
from consensus_core.rules import limits
from consensus_core.rules.errors import Conflict, Invalid, Unavailable
from consensus_core.rules.governance.workflows.destinations import Destination
from consensus_core.rules.wire import Json

_REPO = re.compile(r"[A-Za-z0-9][A-Za-z0-9-]{0,38}/(?!\.\.?$)[A-Za-z0-9._-]{1,100}")
_PAGE = 100
_MAY_STILL_MERGE = re.compile(
    "already in progress|answered 5|sent nothing|connection to GitHub broke"
)
_MERGE_PAUSES = (0, 1, 2, 4, 8, 15)
_HARMLESS = ("success", "neutral", "skipped")
_REDIRECTS = 5
# What GitHub asks for, where it names no time.
_RATE_LIMIT_SECONDS = 60


class _Hidden(Unavailable):
    """The token may not see something, or it is not there."""


class GitHub:
    """One server, with one token."""

    def __init__(self, destination: Destination, stop: Stop) -> None:
        self._destination, self._stop = destination, stop

    def pull_request(self, repo: str, number: int) -> Json:
        """Read a pull request. Its diff and its checks are those of one commit, `sha`."""
        if not _REPO.fullmatch(repo):
            raise Invalid("repo must be written as owner/name")
        with _expecting():
            pull = self._send("GET", f"{repo}/pulls/{number}").json()
            if pull["state"] != "open":
                raise Conflict(f"{repo}#{number} is {pull['state']}")
            base, sha = pull["base"], pull["head"]["sha"]
            # A repository that was renamed goes by its new name, since another may take the old.
            repo = base["repo"]["full_name"]
            diff = self._send("GET", f"{repo}/compare/{base['sha']}...{sha}", accept="diff").text
            checks = self._checks(f"{repo}/commits/{sha}")
            return {
                "repo": repo,
                "number": number,
                "title": limits.storable(pull["title"]),
                "branch": base["ref"],
                "sha": sha,
                **checks,
                "diff": limits.storable(diff),
            }

    def merge(self, pull_request: Json, method: str) -> Json:
        """Merge the commit that was read. GitHub refuses if the head has moved since."""
        path = f"{pull_request['repo']}/pulls/{pull_request['number']}"
        with _expecting():
            pull = self._send("GET", path).json()
            if merged := _merged(pull, pull_request):
                return merged
            if pull["base"]["ref"] != pull_request["branch"]:
                raise Conflict("the pull request's base branch changed after the guard judged it")
            asked = {"sha": pull_request["sha"], "merge_method": method}
            try:
                done = self._send("PUT", f"{path}/merge", json=asked).json()
            except Unavailable as failure:
                return self._merge_despite(failure, path, pull_request)
            if not done["merged"]:
                raise Conflict(f"GitHub did not merge it: {done['message']}")
            return {"merged": True, "sha": done["sha"]}

    def _merge_despite(self, failure: Unavailable, path: str, pull_request: Json) -> Json:
        """Find a merge whose answer was lost, or that a process began before it died."""
        for pause in _MERGE_PAUSES if _MAY_STILL_MERGE.search(failure.message) else (0,):
            self._stop.sleep(pause)
            if merged := _merged(self._send("GET", path).json(), pull_request):
                return merged
        raise failure

    def _checks(self, commit: str) -> Json:
        """Tell whether all checks have passed. One that runs, or cannot be read, has not."""
        passed, unread = list[bool](), []
        for name, read in (("commit statuses", self._statuses), ("check runs", self._check_runs)):
            try:
                passed += read(commit)
            except _Hidden:
                unread.append(name)
        if unread and all(passed):
            return {"tests_passed": False, "checks_unread": unread}
        return {"tests_passed": all(passed) if passed else None}

    def _statuses(self, commit: str) -> Iterator[bool]:
        statuses = self._send("GET", f"{commit}/status").json()
        yield from [statuses["state"] == "success"] * bool(statuses["total_count"])

    def _check_runs(self, commit: str) -> Iterator[bool]:
        for page in count(1):
            path = f"{commit}/check-runs?per_page={_PAGE}&page={page}"
            runs = self._send("GET", path).json()["check_runs"]
            yield from (run["conclusion"] in _HARMLESS for run in runs)
            if len(runs) < _PAGE:
                return

    def _send(self, method: str, path: str, accept: str = "", **options: Any) -> httpx.Response:
        """Send a request, and follow it to where its repository has moved on the same server."""
        headers = {
            "Accept": f"application/vnd.github{'.' + accept if accept else '+json'}",
            "Authorization": f"Bearer {self._destination.secret}",
            "X-GitHub-Api-Version": "2022-11-28",
        }
        url = httpx.URL(f"{self._destination.url.rstrip('/')}/repos/{path}")
        for _ in range(_REDIRECTS):
            attempt = partial(self._once, method, url, headers=headers, **options)
            answer = Policy(is_repeatable=method == "GET").run(attempt, self._stop)
            if answer.is_success:
                return answer
            moved = url.join(answer.headers["Location"])
            if (moved.scheme, moved.netloc) != (url.scheme, url.netloc):
                raise Unavailable(
                    "GitHub redirected to another server, which must not get the token"
                )
            url = moved
        raise Unavailable("GitHub redirected too many times")

    def _once(self, method: str, url: httpx.URL, **options: Any) -> httpx.Response:
        answer = Service("GitHub", self._stop).send(method, url, **options)
        if answer.is_success or answer.has_redirect_location:
            return answer
        reason = f"GitHub answered {answer.status_code}"
        with suppress(ValueError, LookupError, TypeError):
            reason += f": {answer.json()['message']}"
        if (wait := _rate_limit_wait(answer, reason)) is not None:
            raise TransientError(reason, wait, may_have_acted=False)
        if method == "GET":  # GitHub may merge and still answer 5xx
            check_passing(answer, reason)
        is_hidden = answer.status_code in (HTTPStatus.FORBIDDEN, HTTPStatus.NOT_FOUND)
        raise (_Hidden if is_hidden else Unavailable)(reason)


def _merged(pull: Json, wanted: Json) -> Json | None:
    is_merged = pull["merged"] and pull["head"]["sha"] == wanted["sha"]
    return {"merged": True, "sha": pull["merge_commit_sha"]} if is_merged else None


def _rate_limit_wait(answer: httpx.Response, reason: str) -> float | None:
    """Give the seconds to wait if a refusal is a rate limit, which may come as a 403."""
    if answer.status_code not in (HTTPStatus.FORBIDDEN, HTTPStatus.TOO_MANY_REQUESTS):
        return None
    if (asked := asked_wait(answer)) is not None:
        return asked
    if answer.headers.get("X-RateLimit-Remaining") == "0":
        return max(0, int(answer.headers["X-RateLimit-Reset"]) - time.time())
    return _RATE_LIMIT_SECONDS if "rate limit" in reason else None


@contextmanager
def _expecting() -> Iterator[None]:
    try:
        yield
    except (ValueError, LookupError, TypeError, httpx.InvalidURL):
        raise Unavailable("the server did not answer as GitHub does") from None
