"""Reads a provider's error: what it says, and whether another try may do better."""

import html
import json
import re
import textwrap
from contextlib import suppress
from http import HTTPStatus
from typing import NoReturn

import httpx

from consensus_core.adapters.http.policy import TransientError, asked_wait, check_passing
from consensus_core.ports.providers import Refused
from consensus_core.rules.wire import Json

_KEPT = 500
_PAGE = re.compile(r"\s*<(!doctype|html|head|body|\?xml|h1|title)", re.IGNORECASE)
_TITLE = re.compile(r"<title>([^<]{1,200})</title>", re.IGNORECASE)
# A 429 that no wait will mend, and a 500 with which a local server refuses a schema.
_LASTING = re.compile(r"insufficient_quota|billing_not_active|(?i:json.schema|response_format)")
_REFUSALS_IN_A_STREAM = (
    "invalid_request_error", "invalid_prompt", "context_length_exceeded", "insufficient_quota",
    "bio_policy", "misalignment_policy_violation", "data_residency_mismatch",
)  # fmt: skip
_REFUSAL_STATUSES = (400, 401, 402, 403, 404, 413, 422)


def raise_for(response: httpx.Response, body: str) -> NoReturn:
    """Fail as an answer that is no success calls for."""
    status = response.status_code
    said = "it sends us to another address" if response.is_redirect else complaint(body)
    reason = f"the provider answered {status}: {said}".removesuffix(": ")
    if not (_LASTING.search(body) or response.headers.get("X-Should-Retry") == "false"):
        if status == HTTPStatus.CONFLICT:  # a lock that timed out
            raise TransientError(reason, asked_wait(response))
        check_passing(response, reason)
    raise Refused(reason, status)


def raise_in_stream(event: Json) -> NoReturn:
    """Fail as an error in the middle of an answer calls for."""
    reason = f"the provider failed in mid-answer: {complaint(event)}"
    error = event["error"] if isinstance(event.get("error"), dict) else event
    code = error.get("code")
    if code in _REFUSAL_STATUSES:
        raise Refused(reason, code)
    if code in _REFUSALS_IN_A_STREAM or error.get("type") in _REFUSALS_IN_A_STREAM:
        raise Refused(reason, HTTPStatus.BAD_REQUEST)
    raise TransientError(reason)


def complaint(body: object) -> str:
    """Find the sentence in any provider's error."""
    # Between words, since half a key could not be found and taken out.
    return textwrap.shorten(_sentence(body)[: 100 * _KEPT], _KEPT, break_on_hyphens=False)


def _sentence(body: object) -> str:
    if isinstance(body, str):
        with suppress(ValueError, RecursionError):
            if isinstance(parsed := json.loads(body), dict | list):
                return _sentence(parsed)
        if _PAGE.match(body):
            title = _TITLE.search(body)
            return (
                f"a web page titled “{html.unescape(title[1]).strip()}”" if title else "a web page"
            )
    if isinstance(body, list) and body:  # as Gemini has it
        return _sentence(body[0])
    if isinstance(body, dict):
        # OpenRouter's own message is only "Provider returned error".
        if isinstance(about := body.get("metadata"), dict) and about.get("raw"):
            source = about.get("provider_name") or "its own provider"
            return f"{source} said: {_sentence(about['raw'])}"
        if inner := body.get("error") or body.get("message") or body.get("detail"):
            # Beside a message, a plain "error" is only the name of the status.
            return _sentence((isinstance(inner, str) and body.get("message")) or inner)
    return str(body)
