from types import SimpleNamespace

import pytest

from consensus_core.rules.plans import stages
from consensus_core.rules.plans.plans import GoAhead
from consensus_core.rules.plans.stages import Label, LatestBuild
from consensus_core.rules.values import recast
from support.values.plans import plan, sign_off, stamp


@pytest.mark.parametrize(
    ("build", "stage"),
    [
        ((1, True, 0), "approved"),
        ((2, False, 0), "building"),
        ((2, True, 1), "flagged"),
        ((2, True, 0), "built"),
    ],
)
def test_only_a_build_of_the_approved_text_moves_the_stage(build, stage):
    assert stages.of(plan(revision=2, sign_off=sign_off(revision=2)), LatestBuild(*build)) == stage


def test_going_ahead_shows_even_over_an_accepted_build():
    assert (
        stages.of(
            plan(went_ahead=recast(stamp(), GoAhead, revision=1)),
            LatestBuild(1, accepted=True, flags=0),
        )
        == "went-ahead"
    )


@pytest.mark.parametrize(
    ("stage", "state", "label"),
    [
        ("draft", "Idea", Label("Idea")),
        ("draft", "APPROVED", Label("Draft")),
        ("built", "Idea", Label("Built", "good")),
        (None, None, None),
    ],
)
def test_a_state_labels_only_a_draft_and_never_passes_for_a_stage(stage, state, label):
    assert stages.label(SimpleNamespace(stage=stage, state=state)) == label
