import pytest

from consensus_core.rules.councils import research, verdicts
from consensus_core.rules.councils.groups import Research
from support.values.councils import ADA, BOB, CHAIR, CYD, record, said, seat, stance

FOR_REDIS = [said("final", each, f"It is *fast*.\n{stance('Redis')}") for each in (ADA, BOB)]


def test_the_facts_come_first_and_report_the_minority_and_its_dealbreaker():
    council = record(
        said("blind", BOB, stance("SQL")),
        *FOR_REDIS,
        said("final", CYD, f"Data | is lost.\n{stance('SQL', 'low', 'yes')}"),
        said("verdict", CHAIR, "### Recommendation\nSQL won.\n### Unknowns\nThe load."),
    )
    assert verdicts.verdict(council).split("\n\n") == [
        "**The council says: Redis. It has 2; 2 of 3 was needed.**",
        (
            "| Member | Blind | Final | Weight |\n| --- | --- | --- | --: |\n"
            "| Ada |  | Redis (high) | 1 |\n"
            "| Bob | SQL | Redis (high), moved | 1 |\n"
            "| Cyd |  | SQL (low) | 0.5 |"
        ),
        "Dealbreakers:",
        r"- A dealbreaker for Cyd: Data \| is lost.",
        "The minority:",
        r"- For SQL, Cyd: Data \| is lost.",
        "Notes:",
        "- Bob changed its position, and named no error of its own.",
        "**From Chairman, through local:**",
        "### Unknowns\nThe load.",
        "### Recommendation\nSQL won.",
    ]


def test_a_split_names_no_winner_and_gives_each_side_and_each_abstainer():
    council = record(
        FOR_REDIS[0], said("final", BOB, stance("abstain")), said("final", CYD, error="timed out")
    )
    parts = verdicts.facts(council).split("\n\n")
    assert parts[0] == "**The council is split. Redis has 1; 2 of 3 was needed.**"
    assert parts[2:] == [
        "Each side:",
        "- For Redis, Ada: It is fast.",
        "Notes:",
        "- Cyd failed, and so abstains: timed out\n- Bob abstains: it chose to.",
    ]


@pytest.mark.parametrize(
    ("chairman", "ending"),
    [
        ({"text": "Use Redis."}, "The chairman named no unknowns.\n\nUse Redis."),
        (
            {"error": "timed out"},
            "**The chairman gave no verdict: timed out.** Each member last said:\n\n- Ada: Redis.",
        ),
    ],
)
def test_the_verdict_says_what_the_chairman_left_out(chairman, ending):
    council = record(
        said("blind", ADA, "Redis."),
        said("verdict", CHAIR, **chairman),
        mode="panel",
        members=(ADA,),
    )
    assert verdicts.verdict(council).endswith(ending)


def test_only_sources_that_were_both_found_and_cited_are_listed():
    used, unused = (research.source(title, f"/{title}", "") for title in ("used", "unused"))
    ada, bob = (seat(name, research=Research(enabled=True)) for name in ("Ada", "Bob"))
    council = record(
        said("sources", ada, sources=(used, unused)),
        said("sources", bob, error="no answer"),
        said("blind", ada, f"See [{used.id}]."),
        said("blind", bob, "See [src-00000]."),
        mode="panel",
        members=(ada, bob),
    )
    assert verdicts.cited(council) == [used]
    assert list(verdicts.notes(council)) == [
        "Bob searched, and cites nothing.",
        "A search by Bob failed: no answer",
    ]
