import pytest

from consensus_core import Conflict, Invalid, NotFound, TooLarge
from consensus_core.rules.governance import jobs
from support.values import NOW, later
from support.values.jobs import JOB, SUBMISSIONS, claim, dossier, job_vote


def test_a_job_takes_no_work_from_the_moment_that_it_expires():
    jobs.check_open(jobs.as_of(JOB, later(3599)))
    with pytest.raises(Conflict, match="the job is expired"):
        jobs.check_open(jobs.as_of(JOB, later(3600)))


def test_a_place_is_held_by_a_submission_or_for_the_lease_of_a_claim():
    full = dossier(submissions=SUBMISSIONS[:2], claims=[claim("cyd")])
    jobs.check_place(full, "cyd", NOW)
    jobs.check_place(full, "dee", later(60))
    with pytest.raises(Conflict, match="the job is full"):
        jobs.check_place(full, "dee", later(59))


def test_a_job_takes_200_submissions():
    jobs.check_room(dossier(submissions=SUBMISSIONS[:1] * 199))
    with pytest.raises(Conflict, match="200 submissions"):
        jobs.check_room(dossier(submissions=SUBMISSIONS[:1] * 200))


def test_a_vote_need_not_name_the_only_submission():
    only = dossier(job={"mode": "VOTING"}, submissions=SUBMISSIONS[:1])
    assert jobs.votable(only, "voter", None).id == "ada"


@pytest.mark.parametrize(
    ("kind", "on", "error", "cause"),
    [
        ("OWNER_PICK", "bob", Conflict, "only in VOTING mode"),
        ("MAJORITY_VOTE", None, Invalid, "submissionId is required"),
        ("MAJORITY_VOTE", "dee", NotFound, "no such submission"),
        ("MAJORITY_VOTE", "ada", Conflict, "voted on this submission already"),
    ],
)
def test_an_agent_votes_once_on_each_submission_of_a_job_that_takes_votes(kind, on, error, cause):
    with pytest.raises(error, match=cause):
        jobs.votable(dossier(kind, votes=[job_vote("ada", 1)]), "voter", on)


@pytest.mark.parametrize(
    ("given", "read"), [((-1, None), (-1, 1)), ((None, 3), (3, 3)), ((None, None), (0, 1))]
)
def test_a_missing_score_takes_the_weight_and_a_missing_weight_is_one(given, read):
    assert jobs.scored(*given) == read


def test_what_is_attached_to_a_job_is_held_to_256_kb():
    assert jobs.attachment(None, "inputs") == {}
    with pytest.raises(TooLarge, match="inputs is too large; the limit is 256 KB"):
        jobs.attachment({"text": "x" * 256 * 1024}, "inputs")
