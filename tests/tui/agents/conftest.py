import pytest


@pytest.fixture(autouse=True)
def user(tmp_path, monkeypatch):
    """An empty HOME, so that no test reads or changes a real agent's settings."""
    (folder := tmp_path / "a user").mkdir()
    monkeypatch.setenv("HOME", str(folder))
    return folder
