"""Reads the files of a spec folder as one plan.

Each file is read alone, so that a heading or an open code fence in one cannot reach into the next.
"""

from collections.abc import Mapping

import attrs

from consensus_core.rules.builds.mentions import Sentence
from consensus_core.rules.builds.reading import PlanReading, PlanStep, read_plan
from consensus_core.rules.builds.repository import PathIndex
from consensus_core.rules.builds.wishes import FileWish


def read_files(texts: Mapping[str, str], index: PathIndex) -> PlanReading:
    """Read some markdown files, by their paths.

    The steps are those of the task list. A step of another file counts only if it asks for a
    file that no earlier step does, since a spec numbers its scenarios and decisions too.
    """
    readings = {path: read_plan(text, index, path) for path, text in texts.items()}
    leading = _task_lists(readings)
    steps: list[PlanStep] = []
    wishes: list[FileWish] = []
    sentences: list[tuple[Sentence, int | None]] = []
    asked: set[str] = set()
    for path in sorted(readings, key=lambda path: path not in leading):
        reading = readings[path]
        new = [wish for wish in _requests(reading) if wish.name.shown not in asked]
        asked.update(wish.name.shown for wish in new)
        asking = {wish.step for wish in new}
        kept = [step for step in reading.steps if path in leading or step.number in asking]
        last = max((step.number for step in steps), default=0)
        numbers: dict[int | None, int] = {
            step.number: step.number if path in leading[:1] else number
            for number, step in enumerate(kept, last + 1)
        }
        steps += (attrs.evolve(step, number=numbers[step.number], file=path) for step in kept)
        wishes += (attrs.evolve(wish, step=numbers.get(wish.step)) for wish in reading.wishes)
        sentences += ((sentence, numbers.get(step)) for sentence, step in reading.sentences)
    return PlanReading(tuple(steps), tuple(wishes), tuple(sentences))


def _task_lists(readings: Mapping[str, PlanReading]) -> list[str]:
    """Choose the files whose steps all count. Spec Kit, OpenSpec and Kiro call theirs tasks.md."""
    stepped = [path for path, reading in readings.items() if reading.steps]
    named = [path for path in stepped if path.rpartition("/")[2].lower() == "tasks.md"]
    return named or [path for path in stepped if _requests(readings[path])] or stepped


def _requests(reading: PlanReading) -> list[FileWish]:
    return [wish for wish in reading.wishes if wish.wish == "change"]
