"""A spec folder, read as one plan."""

from consensus_core.rules.builds.file_sets import read_files
from consensus_core.rules.builds.repository import PathIndex


def test_the_task_list_leads_and_another_step_counts_only_for_a_new_file():
    texts = {
        "design.md": "1. Edit `a.py`.\n2. Edit `c.py`.\n",
        "tasks.md": "1. Edit `a.py`.\n2. Edit `b.py`.\n",
    }
    steps = read_files(texts, PathIndex(["a.py", "b.py", "c.py"], [])).steps
    assert [(step.number, step.file, step.line) for step in steps] == [
        (1, "tasks.md", 1),
        (2, "tasks.md", 2),
        (3, "design.md", 2),
    ]
