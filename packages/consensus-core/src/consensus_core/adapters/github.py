"""Reads and merges a pull request, through GitHub's REST API."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from typing import Any

import httpx

from consensus_core.adapters import requests_out
from consensus_core.ports import Stop
from consensus_core.rules import limits
from consensus_core.rules.errors import Conflict, Invalid, Unavailable
from consensus_core.rules.governance.workflows.destinations import Destination
from consensus_core.rules.wire import Json

_REPO = re.compile(r"[A-Za-z0-9][A-Za-z0-9-]{0,38}/(?!\.\.?$)[A-Za-z0-9._-]{1,100}")
_PAGE = 100
_HARMLESS = ("success", "neutral", "skipped")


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
            diff = self._send("GET", f"{repo}/compare/{base['sha']}...{sha}", accept="diff").text
            checks = list(self._checks(f"{repo}/commits/{sha}"))
            return {
                "repo": repo,
                "number": number,
                "title": limits.storable(pull["title"]),
                "branch": base["ref"],
                "sha": sha,
                "tests_passed": all(checks) if checks else None,
                "diff": limits.storable(diff),
            }

    def merge(self, pull_request: Json, method: str) -> Json:
        """Merge the commit that was read. GitHub refuses if the head has moved since."""
        path = f"{pull_request['repo']}/pulls/{pull_request['number']}"
        with _expecting():
            pull = self._send("GET", path).json()
            if pull["merged"] and pull["head"]["sha"] == pull_request["sha"]:
                return {"merged": True, "sha": pull["merge_commit_sha"]}
            if pull["base"]["ref"] != pull_request["branch"]:
                raise Conflict("the pull request was aimed at another branch after it was guarded")
            asked = {"sha": pull_request["sha"], "merge_method": method}
            done = self._send("PUT", f"{path}/merge", json=asked).json()
            if not done["merged"]:
                raise Conflict(f"GitHub did not merge it: {done['message']}")
            return {"merged": True, "sha": done["sha"]}

    def _checks(self, commit: str) -> Iterator[bool]:
        """Tell of each check whether it has passed. One that is still running has not."""
        statuses = self._send("GET", f"{commit}/status").json()
        yield from [statuses["state"] == "success"] * bool(statuses["total_count"])
        for page in count(1):
            params = {"per_page": _PAGE, "page": page}
            runs = self._send("GET", f"{commit}/check-runs", params=params).json()["check_runs"]
            yield from (run["conclusion"] in _HARMLESS for run in runs)
            if len(runs) < _PAGE:
                return

    def _send(self, method: str, path: str, accept: str = "", **options: Any) -> httpx.Response:
        place = self._destination
        headers = {
            "Accept": f"application/vnd.github{'.' + accept if accept else '+json'}",
            "Authorization": f"Bearer {place.secret}",
            "X-GitHub-Api-Version": "2022-11-28",
        }
        url = f"{place.url.rstrip('/')}/repos/{path}"
        answer = requests_out.send(place.name, self._stop, method, url, headers=headers, **options)
        if answer.is_success:
            return answer
        said = ""
        with suppress(ValueError, LookupError, TypeError):
            said = f": {answer.json()['message']}"
        raise Unavailable(f"GitHub answered {answer.status_code}{said}")


@contextmanager
def _expecting() -> Iterator[None]:
    try:
        yield
    except (ValueError, LookupError, TypeError):
        raise Unavailable("the server did not answer as GitHub does") from None
