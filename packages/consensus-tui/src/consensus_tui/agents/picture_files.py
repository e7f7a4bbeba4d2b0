"""Reads the pictures that a markdown file shows."""

import os
import unicodedata
from pathlib import Path

import attrs

from consensus_core import ConsensusError, Invalid
from consensus_core.rules import limits
from consensus_core.rules.plans import pictures
from consensus_core.rules.plans.pictures import Picture, PictureFile
from consensus_tui.shared import output


@attrs.frozen
class Found:
    """The pictures of one text, ready to send, and their digests."""

    files: tuple[PictureFile, ...]
    digests: tuple[Picture, ...]

    def differ_from(self, stored: tuple[Picture, ...], text: str) -> bool:
        """Tell whether the text shows other pictures here than in its plan."""
        return bool(pictures.differences(stored, self.digests, text))


class PictureReader:
    """Reads only picture files under `top`, and says once why it leaves any other out."""

    def __init__(self, top: Path) -> None:
        self._top = top
        self._told: set[str] = set()
        # Every file that a text has named, including any that is not there yet.
        self.watched: set[Path] = set()

    def read(self, file: Path, text: str) -> Found:
        """Read the pictures of a file's text."""
        contents = {}
        for path in sorted(pictures.paths_in(text)):
            named = self._top / path.lstrip("/") if path.startswith("/") else file.parent / path
            try:
                contents[path] = self._content(named, path)
            except (ConsensusError, OSError) as error:
                reason = f"{path}: {error.strerror}" if isinstance(error, OSError) else error
                if (
                    message := f"A picture in {file.name} is left out. {reason}."
                ) not in self._told:
                    self._told.add(message)
                    output.mention(message)
        return Found(
            tuple(PictureFile.of(*each) for each in contents.items()),
            tuple(Picture(path, pictures.digest(content)) for path, content in contents.items()),
        )

    def _content(self, named: Path, path: str) -> bytes:
        decomposed = Path(unicodedata.normalize("NFD", str(named)))
        named = decomposed if decomposed.exists() and not named.exists() else named
        real = Path(os.path.realpath(named))
        if not real.is_relative_to(self._top) or ".git" in real.relative_to(self._top).parts:
            raise Invalid(f"{path} is outside the repository")
        self.watched.add(named)
        if not real.is_file():
            raise Invalid(f"{path} is not a file")
        with real.open("rb") as opened:
            content = opened.read(limits.PICTURE_BYTES + 1)
        pictures.media_type(content, path)
        return content
