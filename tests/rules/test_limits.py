import pytest

from consensus_core.rules import limits
from consensus_core.rules.errors import Invalid, TooLarge


@pytest.mark.parametrize(
    ("check", "letter", "most", "error", "limit"),
    [
        (limits.plan_text, "a", 2 * 1024 * 1024, TooLarge, "2 MB"),
        (limits.remark, "é", 128 * 1024, TooLarge, "256 KB"),
        (limits.label, "é", 500, Invalid, "500 characters"),
    ],
)
def test_a_text_may_reach_its_limit_and_not_pass_it(check, letter, most, error, limit):
    assert len(check(letter * most, "Text")) == most
    with pytest.raises(error, match=f"Text is too .*; the limit is {limit}"):
        check(letter * (most + 1), "Text")


@pytest.mark.parametrize("number", [-0.1, 1.1, float("nan")])
def test_a_number_outside_its_range_is_refused(number):
    with pytest.raises(Invalid, match="risk must be from 0 to 1"):
        limits.check_range(number, 0, 1, "risk")


@pytest.mark.parametrize("key", ["", " a", "a ", "é", "a\nb", "a" * 256])
def test_an_idempotency_key_must_fit_in_a_header(key):
    assert limits.idempotency_key("a b") == "a b"
    with pytest.raises(Invalid, match="1 to 255 printable"):
        limits.idempotency_key(key)


def test_json_with_a_byte_order_mark_reads_like_any_other():
    assert limits.parse_json(b'\xef\xbb\xbf{"a": 1}\r\n', "the body") == {"a": 1}


@pytest.mark.parametrize(
    ("data", "cause"),
    [(b"{", "not valid JSON"), (b"\xff", "not valid JSON"), (b"[" * 200_000, "nested too deeply")],
    ids=["cut short", "not text", "deep"],
)
def test_what_is_not_json_is_refused_by_name(data, cause):
    with pytest.raises(Invalid, match=f"the body is {cause}"):
        limits.parse_json(data, "the body")


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ({"A": [1, "x\0"]}, "A[1] holds a NUL character (U+0000) at 1"),
        ({"A": {"B": "\ud800"}}, "A.B holds a lone surrogate (U+D800) at 0"),
        ({"\0": 1}, "a key of the request holds a NUL character (U+0000) at 0"),
        ({"A": {1: 2}}, "a key of A must be a string"),
        ({"A": float("inf")}, "A must be a finite number"),
        ({"A": b"x"}, "A must be JSON data, not bytes"),
    ],
)
def test_what_could_not_be_stored_is_refused_with_its_path(data, message):
    with pytest.raises(Invalid) as refusal:
        limits.check_json(data)
    assert refusal.value.message == message


def test_json_may_be_100_levels_deep():
    deepest = limits.parse_json(b"[" * 100 + b"null, 1.5" + b"]" * 100, "the body")
    limits.check_json(deepest)
    with pytest.raises(Invalid, match="limit is 100 levels"):
        limits.check_json([deepest])
