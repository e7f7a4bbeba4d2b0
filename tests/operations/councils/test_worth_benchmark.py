"""The benchmark of a council's worth, on members whose answers are known."""

import json
import subprocess
import sys

from support import ROOT
from support.councils import members, stance

SCRIPT = ROOT / "benchmarks/council_worth.py"


def benchmark(*arguments):
    command = [sys.executable, SCRIPT, *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def test_it_scores_each_method_apart_and_leaves_no_council(me, model, tmp_path):
    question = {"question": "Which?", "options": ["A", "B"], "answer": "A"}
    (file := tmp_path / "questions.jsonl").write_text(f"{json.dumps(question)}\n" * 3)
    again = json.dumps({"stance": "B", "confidence": "low", "dealbreaker": False})
    model.otherwise = members(
        ada_blind=stance("A"), rams_blind=stance("B"), blind="Hm.", repeat=again, final=stance("A")
    )

    ended = benchmark(file, "--member=ada", "--member=rams", "--member=taleb")

    assert [" ".join(line.split()) for line in ended.stdout.splitlines()[1:]] == [
        "one member alone 1 of 3, 33% (6-79%) 2 0 24",
        "majority of first answers 0 of 3, 0% (0-56%) 3 0 72",
        "the council 3 of 3, 100% (44-100%) 0 0 144",
        "the council's heaviest option 3 of 3, 100% (44-100%) 0 0 144",
        "council against one member alone: 2 won, 0 lost, p = 0.5",
        "council against majority of first answers: 3 won, 0 lost, p = 0.25",
        "stances read at once: 15 of 18, 83% (61-94%); after a second asking: 18 of 18, 100% (82-100%)",
    ], ended.stderr
    assert me.list_consensus_runs().runs == ()


def test_a_wrong_line_is_named_before_any_model_is_asked(model, tmp_path):
    shipped = (SCRIPT.parent / "councils/questions.jsonl").read_text()
    wrong = {"question": "Which?", "options": ["A", "B"], "answer": "C"}
    (file := tmp_path / "questions.jsonl").write_text(shipped + json.dumps(wrong))
    assert "line 25 of" in benchmark(file).stderr
    assert model.requests == []
