"""A project as the files of its `.consensus/` folder, in Consensus-AI's layout.

project.json                       the project and its tree
content/<id>/content.json, .md     a plan's record and its current text
content/<id>/threads.json
content/<id>/pictures.json         only if it has any
content/<id>/builds.json           the rounds of its builds, if it has any
content/<id>/revisions/0001.json, .md
archive/<id>/, trash/<id>/         the same, for plans on those shelves
"""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from hashlib import sha256
from typing import Any, TypeAlias

from consensus_core.rules import limits
from consensus_core.rules.errors import Invalid
from consensus_core.rules.exchange import writing
from consensus_core.rules.exchange.checking import ITEM_ID
from consensus_core.rules.exchange.format import FORMAT, VERSION
from consensus_core.rules.exchange.history import History
from consensus_core.rules.plans.projects import SAVED_FOLDER
from consensus_core.rules.plans.tree import Tree
from consensus_core.rules.plans.views import project_view
from consensus_core.rules.wire import Json, to_wire

Files: TypeAlias = Mapping[str, bytes]

FOLDER = SAVED_FOLDER
PROJECT_FILE = "project.json"
# The files that are ours to read, replace and remove. Any other is left alone.
OWN_FILE = re.compile(
    rf"project\.json|(?P<plan>(?:content|archive|trash)/{ITEM_ID.pattern})/"
    r"(?:content\.(?:json|md)|(?:threads|pictures|builds)\.json|revisions/[0-9]+\.(?:json|md))"
)
_FOLDERS = {"tree": "content", "archive": "archive", "trash": "trash"}


def to_files(tree: Tree, histories: Iterable[History]) -> dict[str, bytes]:
    """Lay a project out. `project.json` comes last, so that it never names what is not there."""
    files = {}
    for history in histories:
        home = f"{_FOLDERS[tree.items[history.plan.id].shelf]}/{history.plan.id}"
        entry = to_wire(writing.entry(history))
        entry["Plan"].pop("Archived", None)
        for revision in entry["Revisions"]:
            name = f"{home}/revisions/{revision['Revision']:04}"
            files[f"{name}.md"] = revision.pop("Text").encode()
            files[f"{name}.json"] = _dump(revision)
        files[f"{home}/threads.json"] = _dump(entry["Threads"])
        if "Pictures" in entry:
            files[f"{home}/pictures.json"] = _dump(entry["Pictures"])
        if "Builds" in entry:
            files[f"{home}/builds.json"] = _dump(entry["Builds"])
        files[f"{home}/content.md"] = entry["Text"].encode()
        files[f"{home}/content.json"] = _dump(entry["Plan"])
    project = to_wire(project_view(tree))
    del project["Path"]
    project["Items"] = to_wire(writing.shelf_nodes(tree, "tree"))
    if trash := writing.shelf_nodes(tree, "trash"):
        project["Trash"] = to_wire(trash)
    return {**files, PROJECT_FILE: _dump(project)}


def to_export(files: Files) -> Json:
    """Gather a folder's files into the export that they amount to."""
    project = _load(files, PROJECT_FILE)
    homes: defaultdict[str, list[str]] = defaultdict(list)
    for name in sorted(files):
        if (own := OWN_FILE.fullmatch(name)) and own["plan"]:
            homes[own["plan"]].append(name)
    homes_with_plans = [home for home in homes if f"{home}/content.json" in files]
    if isinstance(project, dict):
        # Consensus-AI lists its trash nowhere but in the folder.
        trashed = [
            home.removeprefix("trash/") for home in homes_with_plans if home.startswith("trash/")
        ]
        project.setdefault("Trash", [{"Kind": "plan", "Id": plan} for plan in trashed])
    plans = [_entry(files, home, homes[home]) for home in homes_with_plans]
    export = {"Format": FORMAT, "Version": VERSION, "Project": project, "Plans": plans}
    limits.check_json(export)
    return export


def digest(files: Files) -> str:
    """Sum up a folder, whatever line endings a checkout gave it."""
    summed = sha256()
    for name in sorted(files):
        summed.update(b"%s\0%s\0" % (name.encode(), files[name].replace(b"\r\n", b"\n")))
    return summed.hexdigest()


def _entry(files: Files, home: str, names: list[str]) -> Json:
    revisions = []
    for name in names:
        if name.startswith(f"{home}/revisions/") and name.endswith(".json"):
            revision = _load(files, name)
            text = _text(files, name.removesuffix(".json") + ".md")
            revisions.append({**revision, "Text": text} if isinstance(revision, dict) else revision)
    threads, pictures, builds = (f"{home}/{n}.json" for n in ("threads", "pictures", "builds"))
    return {
        "Plan": _load(files, f"{home}/content.json"),
        "Text": _text(files, f"{home}/content.md"),
        "Threads": _load(files, threads) if threads in files else [],
        "Revisions": revisions,
        **({"Pictures": _load(files, pictures)} if pictures in files else {}),
        **({"Builds": _load(files, builds)} if builds in files else {}),
    }


def _dump(data: object) -> bytes:
    return (json.dumps(data, indent="\t", ensure_ascii=False) + "\n").encode()


def _load(files: Files, name: str) -> Any:
    return limits.parse_json(files[name], f"{FOLDER}/{name}")


def _text(files: Files, name: str) -> str:
    if name not in files:
        raise Invalid(f"{FOLDER}/{name} is missing")
    try:
        return files[name].decode()
    except UnicodeDecodeError as error:
        raise Invalid(f"{FOLDER}/{name} is not UTF-8 text: {error}") from None
