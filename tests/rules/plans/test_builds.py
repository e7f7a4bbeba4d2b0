import pytest

from consensus_core import Invalid
from consensus_core.rules.plans.builds import Build, Check, Step, describe


def test_a_build_log_reports_every_step_and_check_as_it_went():
    build = Build(
        revision=3,
        summary="Built it.",
        commits="1a2b..3c4d",
        steps=(Step("Cache", "done"), Step("Docs", "skipped", "no\ntime")),
        checks=(Check("pytest", passed=True), Check("mypy", passed=False)),
    )
    assert describe(build) == (
        "**Build log** for revision 3, in `1a2b..3c4d`\n\nBuilt it.\n\n"
        "Steps:\n\n- **done**: Cache\n- **skipped**: Docs (no time)\n\n"
        "Checks:\n\n- **passed**: pytest\n- **failed**: mypy"
    )
    assert describe(Build(revision=1)) == "**Build log** for revision 1"


@pytest.mark.parametrize("commits", ["--all", "a b", ""])
def test_commits_are_only_ever_git_revisions(commits):
    with pytest.raises(Invalid, match="a git commit or a range"):
        describe(Build(revision=1, commits=commits))
