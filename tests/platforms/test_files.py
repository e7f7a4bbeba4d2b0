"""What Windows and macOS do with files, as far as any system can show it."""

from pathlib import Path
from types import SimpleNamespace

import pytest

import consensus_core
from consensus_core import Invalid, Unavailable, write_file
from consensus_core.adapters.files import project_files, workspace, writing
from consensus_core.adapters.sql import databases
from consensus_core.kernel.cancellation import StopSignal
from consensus_core.rules.runs.scope import Scope


@pytest.fixture
def refusals(monkeypatch):
    """A list of the error numbers with which Windows refuses the next renames."""
    numbers, replace = [], Path.replace

    def refusing(source, target):
        if numbers:
            error = PermissionError(13, "Access is denied")
            error.winerror = numbers.pop()
            raise error
        return replace(source, target)

    monkeypatch.setattr(Path, "replace", refusing)
    monkeypatch.setattr(writing, "_PAUSES", (0, 0))
    return numbers


def test_a_file_is_replaced_once_its_reader_has_closed_it(tmp_path, refusals):
    refusals += [5, 32]
    write_file(tmp_path / "plan.md", b"New")
    assert (tmp_path / "plan.md").read_bytes() == b"New"


@pytest.mark.parametrize("numbers", [[32, 32, 32], [None]])
def test_a_file_that_cannot_be_replaced_stays_as_it_was(tmp_path, refusals, numbers):
    (tmp_path / "plan.md").write_bytes(b"Old")
    refusals += numbers
    with pytest.raises(Unavailable, match="Access is denied"):
        write_file(tmp_path / "plan.md", b"New")
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"Old"]


def test_a_projects_folder_is_named_for_no_device_and_differs_by_more_than_case():
    with consensus_core.home() as me:
        paths = [me.create_project(name=name).project.path for name in ("Aux", "a?b", "A*B")]
    assert [Path(path).name for path in paths] == ["project-Aux", "a-b", "A-B-2"]


def test_on_macos_a_folder_is_spelled_as_the_disk_spells_it(tmp_path, monkeypatch):
    (tmp_path / "Shop").mkdir()
    monkeypatch.setattr(workspace, "sys", SimpleNamespace(platform="darwin"))
    monkeypatch.setattr(Path, "exists", lambda path: path.name != "new")
    assert workspace.Folders(None).resolve(str(tmp_path / "shop/new")) == str(tmp_path / "Shop/new")


@pytest.mark.parametrize("path", ["nul", "src/aux.c", ".env::$DATA"])
def test_on_windows_a_model_cannot_write_to_a_device_or_a_stream(tmp_path, monkeypatch, path):
    monkeypatch.setattr(project_files, "sys", SimpleNamespace(platform="win32"))
    files = project_files.ProjectFiles(Scope(folder=str(tmp_path)), StopSignal(), "run", ())
    with pytest.raises(Invalid, match="on Windows"):
        files.write(path, b"")
    assert [*tmp_path.iterdir()] == []


@pytest.mark.parametrize("path", [r"C:\Ada L\plans.db", "C:/Ada L/plans.db"])
def test_a_database_may_be_on_a_drive(monkeypatch, path):
    monkeypatch.setattr(databases, "SqliteFile", lambda file: file)
    assert databases.choose(path) == databases.choose(f"sqlite:///{path}") == Path(path)


def test_sqlite_asks_macos_to_flush_the_drive(tmp_path):
    database = databases.choose(str(tmp_path / "plans.db"))
    with database.transaction(write=False) as connection:
        assert connection.exec_driver_sql("PRAGMA fullfsync").scalar() == 1
    database.close()
