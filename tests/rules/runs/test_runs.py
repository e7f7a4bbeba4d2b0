import pytest

from consensus_core import Forbidden
from consensus_core.rules.runs.runs import check_own
from support.values import caller, later
from support.values.runs import run


def test_the_first_end_of_a_run_stands():
    stopped = run().begun(later(1)).over("stopped", later(8))
    assert (stopped.status, stopped.duration, stopped.is_live) == ("stopped", 7, False)
    assert stopped.over("done", later(9)) == stopped.over("queued", later(9)) == stopped


def test_a_run_can_go_back_into_the_queue():
    assert run().begun(later(1)).over("queued", later(2)) == run()


def test_a_stopped_run_keeps_its_place_until_its_process_lets_go():
    assert run(claimed=True).over("stopped", later(1)).is_live


def test_a_run_is_for_its_presser_and_the_administrator():
    check_own(run(), caller("member"))
    check_own(run(), caller("admin"))
    with pytest.raises(Forbidden, match="who started the run"):
        check_own(run(), caller("owner"))
