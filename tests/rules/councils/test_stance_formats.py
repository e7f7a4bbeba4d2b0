"""Stances in the formats that models use, and options that hold marks of their own."""

import json

import jsonschema
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from consensus_core.rules.councils import stances
from support.values.councils import stance

FORMATS = [
    "STANCE: {} | CONFIDENCE: med | DEALBREAKER: yes",
    "**STANCE: {} | CONFIDENCE: med | DEALBREAKER: yes**",
    "**STANCE: {}** | **CONFIDENCE: med** | **DEALBREAKER: yes**",
    "**Stance:** {} | **Confidence:** Medium | **Dealbreaker:** Yes",
    "**Stance**: **{}** | **Confidence**: *medium* | **Dealbreaker**: **yes**",
    "`STANCE: {} | CONFIDENCE: med | DEALBREAKER: yes`",
    "```text\nSTANCE: {} | CONFIDENCE: med | DEALBREAKER: yes\n```",
    '- stance: "{}"\n- confidence level: moderate\n- deal breaker: true',
    "**Final stance:** {}\r\n\r\n**Confidence:** med (some doubt)\r\n\r\n**Deal-breaker:** yes",
    "### Stance\n{}\n\n### Confidence\nMedium\n\n### Dealbreaker\nYes",
    "Confidence: med\nStance: {}\nDealbreaker: yes",
    "STANCE: <{}> | med | yes",
    "Stance: {} (confidence: med, dealbreaker: yes)",
    "| Stance | Confidence | Dealbreaker |\n|---|---|---|\n| {} | med | yes |",
    "| **Stance** | {} |\n|---|---|\n| **Confidence** | med |\n| **Dealbreaker** | yes |",
    '{{"stance": "{}", "confidence": "med", "dealbreaker": true}}',
    '```json\n{{\n  "Dealbreaker": "yes",\n  "Confidence": "Medium",\n  "Stance": "{}"\n}}\n```',
]  # fmt: skip
OPTIONS = [
    "Redis", "`asyncio`", "Keep SELECT *", "Keep SELECT", "*args", "__init__", "snake_case",
    "C++", "C", "Vec<T>", "< 5 ms", "> 5 ms", "-1", "1", ".NET", "O(n)", "延期", "Don't",
]  # fmt: skip


@pytest.mark.parametrize("form", FORMATS)
def test_every_option_is_read_in_every_format_and_the_words_stay(form):
    for option in OPTIONS:
        text = f"It is fast.\n\n{form.format(option)}"
        assert stances.read(text, OPTIONS) == (option, "med", True), text
        assert stances.without_stance(text) == "It is fast."


@pytest.mark.parametrize(
    ("written", "option"),
    [
        ("asyncio", "`asyncio`"),
        ("Keep `SELECT *`", "Keep SELECT *"),
        ("keep select \\*", "Keep SELECT *"),
        ("Keep SELECT", "Keep SELECT *"),
        ("blue\u2011green", "Blue-green"),
        ("Don\u2019t", "Don't"),
        ("1", None),
        ("asyncio or Blue-green", None),
        ("not asyncio", None),
    ],
)
def test_an_option_is_known_without_its_marks_but_not_by_a_part(written, option):
    found = stances.read(
        stance(written), ["`asyncio`", "Keep SELECT *", "Blue-green", "Don't", "-1"]
    )
    assert (found and found.label) == option


def test_a_label_that_two_options_share_is_no_vote():
    assert stances.read(stance("args"), ["*args", "**args"]) is None


@pytest.mark.parametrize(
    ("written", "label"),
    [
        ("**Keep `SELECT *`**", "Keep SELECT *"),
        ("[-1]", "-1"),
        ("< 5 ms", "< 5 ms"),
        ("_no_", "no"),
    ],
)
def test_with_no_options_a_label_loses_only_its_markdown(written, label):
    assert stances.read(stance(written)).label == label


@pytest.mark.parametrize(
    "thinking",
    ["<think>\n{}\n</think>", "{}\n</think>\n", "[THINK]{}[/THINK]", "{}<|end|><|channel|>final<|message|>",
     "<reasoning>{}</reasoning>", "<thought>{}</thought>", "<THINK>{}</THINK>", "{}\n</Reasoning>\n"],
)  # fmt: skip
def test_a_stance_that_was_only_thought_of_is_no_vote(thinking):
    thought = thinking.format(stance("SQL"))
    assert stances.read(f"{thought}I am not sure.") is None
    assert stances.read(f"{thought}{stance('Redis')}").label == "Redis"


def test_a_member_may_speak_of_the_tags():
    text = f"Strip `<think>` and `</think>` first.\n{stance('yes')}"
    assert stances.after_thinking(text) == text


@pytest.mark.parametrize(
    "text",
    [
        f"{stance('SQL')}\nOn reflection:\nSTANCE: Redis",
        stance("Redis", "medium-high"),
        stance("Redis", "High - Medium"),
        stance("Redis", "medium\u2013high"),
        stance("Redis", "low\u2011to\u2011medium"),
        stance("Redis", "high or low"),
        stance("Redis", "high", "No other option will do"),
        stance("Redis | SQL"),
        stance("Redis, or else abstain"),
        stance("Redis", "highly doubtful"),
        stance("Redis", "high", "not really"),
        "STANCE: Redis | SQL | abstain",
        '{"stance": "Redis", "confidence": "high"}',
        '{"stance": null, "confidence": "high", "dealbreaker": false}',
        '{"stance": ["Redis", "SQL"], "confidence": "high", "dealbreaker": false}',
        '{"stance": "Redis", "confidence": 0.9, "dealbreaker": false}',
        '{"stance": "Redis", "confidence": "high", "dealbre',
        json.dumps(stances.schema(["Redis", "SQL"])),
        "| Stance | Confidence | Dealbreaker |\n|-|-|-|\n| SQL | low | no |\n| Redis | low | no |",
    ],
)
@pytest.mark.parametrize("options", [(), ("Redis", "SQL")])
def test_what_is_in_doubt_is_no_vote(text, options):
    assert stances.read(text, options) is None


def test_words_after_a_stance_stay():
    assert stances.without_stance(f"{stance('Redis')}\n\nIt is fast.") == "It is fast."


@given(st.lists(st.text('ab1 *_`"\\{}<>.:-', min_size=1, max_size=6), min_size=2, max_size=4))
def test_any_answer_that_fits_the_schema_is_read_as_itself(given_options):
    options = [" ".join(each.split()) for each in given_options]
    assume(len(set(map(stances.option, options)) - {""}) == len(options))
    for option in options:
        answer = {"stance": option, "confidence": "low", "dealbreaker": False}
        jsonschema.validate(answer, stances.schema(options))
        assert stances.read(json.dumps(answer), options) == (option, "low", False)


def test_the_schema_lets_a_member_abstain_and_name_nothing_else():
    fits = jsonschema.Draft202012Validator(stances.schema(["Redis", "SQL"])).is_valid
    answer = {"stance": "abstain", "confidence": "low", "dealbreaker": False}
    assert (fits(answer), fits(answer | {"stance": "Mongo"})) == (True, False)


@pytest.mark.parametrize(
    "text",
    [
        "Confidence: low\n\nThat was before the benchmark.\n\nStance: Redis\nConfidence: high\nDealbreaker: no",
        "Dealbreaker: no\nStance: Redis\nConfidence: high\nConfidence: low",
    ],
)
def test_a_stance_takes_the_confidence_that_follows_it_and_no_other(text):
    assert stances.read(text, ["Redis"]) == ("Redis", "high", False)
