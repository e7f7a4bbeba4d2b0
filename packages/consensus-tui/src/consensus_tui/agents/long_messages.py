"""Keeps a message within what an agent reads whole, by moving its long parts into files."""

from collections.abc import Sequence
from hashlib import sha256
from pathlib import Path

import attrs

from consensus_core import write_file

_NOT_AGAIN = "Do not propose it again."


@attrs.frozen
class Fitter:
    """A folder for the files, and the most bytes in a message. None stands for no limit."""

    folder: Path
    limit: int | None

    def fit(self, instructions: str, *details: str) -> str:
        """Join short instructions and their details. Details that do not fit go into a file."""
        if self._fits(whole := "\n\n".join([instructions, *details])):
            return whole
        file = self._save("\n\n".join(details))
        return f"{instructions}\n\nThe rest is too long to show here. First read all of {file}"

    def fit_with_plan(self, instructions: str, notes: Sequence[str], text: str) -> str:
        """Add a plan's exact text to an approval. A text that does not fit gets its own file."""
        follows = f"The approved text follows. {_NOT_AGAIN}"
        if self._fits(whole := "\n\n".join([instructions, *notes, follows, text])):
            return whole
        pointer = f"The approved text is too long to show here. {_NOT_AGAIN} Read all of it in"
        return self.fit(f"{instructions}\n\n{pointer} {self._save(text)}", *notes)

    def _fits(self, message: str) -> bool:
        return self.limit is None or len(message.encode()) <= self.limit

    def _save(self, text: str) -> Path:
        file = self.folder / f"{sha256(text.encode()).hexdigest()[:16]}.md"
        write_file(file, text.encode(), private=True)
        return file
