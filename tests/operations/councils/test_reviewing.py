"""A council's review of a plan: when its chairman fails, and when it is done twice."""

import json

import pytest

from support.commands import run
from support.councils import VERDICT, members, prompts, stance
from support.providers import Refusal

PAIR = {"mode": "quick", "members": ["ada", "taleb"]}


def posts(me, plan):
    return [
        (each.anchor and each.anchor.text, *(reply.text for reply in each.replies))
        for each in me.read_plan(id=plan).threads
    ]


def chairman(*lines):
    return "\n".join([VERDICT, *(f"CONCERN: {line}" for line in lines)])


@pytest.mark.parametrize("option", ["`asyncio`", "Keep SELECT *"])
def test_an_option_with_marks_of_its_own_carries(me, model, option):
    again = json.dumps({"stance": option, "confidence": "high", "dealbreaker": False})
    model.otherwise = members(
        blind=stance(option), final=stance(option), ada_final="It.", repeat=again
    )
    council = me.run_consensus(question="Which?", options=[option, "Threads"], **PAIR).run
    assert (council.result, council.vote.options[0].weight) == (f"Carried: {option}", 2)


def test_if_the_chairman_fails_the_members_concerns_land_and_the_failure_shows(
    me, plan, model, tmp_path
):
    model.otherwise = members(
        dict.fromkeys(PAIR["members"], stance("revise")),
        ada_blind=f'CONCERN: "Five Minutes" | Too short.\n{stance("revise")}',
        taleb_final=f"Nobody is on call.\n{stance('revise')}",
        verdict=Refusal(500, "out of order"),
    )

    council = me.run_consensus(plan=plan, **PAIR).run

    assert "CONCERN:" in prompts(model, "blind")[0][1]
    assert posts(me, plan) == [
        ("five minutes", "Ada Lovelace: Too short."),
        (None, "Taleb: Nobody is on call."),
    ]
    assert "out of order" in council.error
    listed = run("councils", "list", cwd=tmp_path).stdout
    assert "Carried: revise; 2 threads opened; the chairman failed" in listed
    shown = run("councils", "show", council.id, status=2, cwd=tmp_path)
    assert "the chairman failed" in shown.stderr
    assert "in the members' own words" in shown.stdout


def test_a_second_review_opens_only_what_is_new(me, plan, model):
    def review(dealbreaker, *concerns):
        model.otherwise = members(
            dict.fromkeys(PAIR["members"], stance("revise")),
            taleb_final=f"{dealbreaker}\n{stance('revise', dealbreaker='yes')}",
            verdict=chairman(*concerns),
        )
        return me.run_consensus(plan=plan, **PAIR).run

    old = ['"five minutes" | Too vague.', '"not there" | Made up.', "No rollback."]
    first = review("It loses data.", *old)
    me.reply(id=plan, thread=first.posted[2], text="We need none.", resolve=True)
    before = posts(me, plan)

    assert review("It loses data.", *old).posts == "0 threads opened, 4 raised before"
    assert posts(me, plan) == before
    assert '- Open, on "five minutes": Too vague.' in prompts(model, "verdict")[-1][1]
    assert "- Agreed: No rollback." in prompts(model, "blind")[-1][1]

    new = [
        '"FIVE minutes." | It is too vague',
        '"five minutes" | Too long.',
        '"Friday" | Too vague.',
    ]
    assert review("It cannot be undone.", *new).posts == "2 threads opened, 2 raised before"
    assert posts(me, plan)[3:] == [
        (None, "A dealbreaker for Taleb: It loses data.", "A dealbreaker for Taleb: It cannot be undone."),
        ("five minutes", "Too long."),
        ("Friday", "Too vague."),
    ]  # fmt: skip
