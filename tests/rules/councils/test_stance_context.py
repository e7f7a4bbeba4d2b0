"""A text with several stances, or with one that is not the member's own."""

import time

import pytest

from consensus_core.rules.councils import stances
from support.values.councils import stance

OWN, OTHER = stance("Redis"), stance("SQL")


@pytest.mark.parametrize(
    "text",
    [
        f"{OWN}\n\nMember B wrote:\n> {OTHER}\nThat is wrong.",
        f"> {OTHER}\n\nThat is wrong.\n{OWN}",
        f"{OWN}\n\n(Previous stance: SQL | Confidence: high | Dealbreaker: no)",
        f"{OWN}\n\n**My original position:**\n{OTHER}",
        f"B wrote {OTHER}\n{OWN}",
        f"{OTHER}\n\n**Final {OWN}**",
        f"{OTHER}\n\n### Revised stance\n```\n{OWN}\n```",
        f"{OWN}\n\nIt is fast.\n\n{stance('redis')}",
        f"As I said:\n{OWN}",
    ],
)
def test_a_members_own_stance_is_told_from_one_that_it_quotes_or_replaces(text):
    assert stances.read(text, ["Redis", "SQL"]) == ("Redis", "high", False)


@pytest.mark.parametrize(
    "text",
    [
        f"{OWN}\n{OTHER}",
        f"{OWN}\n{stance('Redis', 'low')}",
        f"{OWN}\nIf writes had to last, I would say {OTHER}",
        f"{OWN}\nMember B wrote:\nFinal {OTHER}",
        f"Final {OWN}\nWait, no.\n{OTHER}",
        f'Member A said "{OTHER}". I disagree.',
        f"Member B's {OTHER}",
        f"> {OTHER}\n\nI was wrong.",
    ],
)
def test_where_none_is_plainly_the_members_last_word_there_is_no_vote(text):
    assert stances.read(text, ["Redis", "SQL"]) is None


def test_a_quoted_stance_stays_among_the_words():
    assert stances.without_stance(f"{OWN}\n\n> {OTHER}") == f"> {OTHER}"


@pytest.mark.parametrize("piece", ["<reasoning>", "[thought]", "> stance: a\n", f"{OWN}\n", "- "])
def test_a_long_text_is_read_quickly(piece):
    began = time.process_time()
    stances.read(f"STANCE: a | CONFIDENCE: high {piece * (100_000 // len(piece))}")
    assert time.process_time() - began < 5
