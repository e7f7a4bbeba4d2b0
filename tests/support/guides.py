"""Follows a guide of the manual as a reader would.

- A block with a file's name as its title is saved as that file.
- In a `console` block, each command is run, and must print what the block shows.
- A `console` block with a title is another terminal. Its command is left running.
- A `text` block with a title is what that command prints later.

Ids, times and addresses may differ, and `...` stands for any text.
"""

import os
import re
import signal
import subprocess
import tempfile
import time
from contextlib import ExitStack, suppress
from pathlib import Path

from support import CONSENSUS

_BLOCK = re.compile(r'^```(\w+)(?: title="([^"]+)")?\n(.*?)^```', re.DOTALL | re.MULTILINE)
_COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)
_VARYING = re.compile(
    r"\b[a-z]{3}(-\w{3}){3}\b|\d{4}-\d\d-\d\d|\b\d\d:\d\d(:\d\d)?\b|http://127\.0\.0\.1:\d+"
)
# These only read, so they can be repeated until a saved file has reached its plan.
_READS = re.compile(r"consensus (show|diff|waiting|plans|approvals)\b")
_PATIENCE_SECONDS = 60


class Reader:
    def __init__(self, folder):
        self._folder, self._status, self._later = folder, 0, None
        self._variables = os.environ | {
            "PATH": f"{Path(CONSENSUS).parent}{os.pathsep}{os.environ['PATH']}"
        }

    def follow(self, guide):
        """Give the number of commands that were run."""
        count = 0
        with ExitStack() as self._terminals:
            for language, title, text in _BLOCK.findall(guide):
                if language == "console":
                    for command, shown in _COMMAND.findall(text):
                        (self._start if title else self._run)(command, shown)
                        count += 1
                elif language == "text" and title:
                    self._expect(self._later, f"...{text}...", repeats=True)
                elif title:
                    (file := self._folder / title).parent.mkdir(parents=True, exist_ok=True)
                    file.write_text(text)
        return count

    def _shell(self, command, **options):
        return subprocess.Popen(
            ["bash", "-c", f"(exit {self._status}); {command}"],
            cwd=self._folder,
            env=self._variables,
            stdin=subprocess.DEVNULL,
            stderr=subprocess.STDOUT,
            text=True,
            **options,
        )

    def _run(self, command, shown):
        def printed():
            process = self._shell(command, stdout=subprocess.PIPE)
            output, self._status = process.communicate()[0], process.returncode
            return output

        self._expect(printed, shown, repeats=bool(_READS.match(command)))

    def _start(self, command, shown):
        log = self._terminals.enter_context(tempfile.NamedTemporaryFile())  # noqa: SIM115
        self._terminals.callback(_end, self._shell(command, stdout=log, start_new_session=True))
        self._later = Path(log.name).read_text
        self._expect(self._later, f"{shown}...", repeats=True)

    def _expect(self, printed, shown, *, repeats):
        pattern = ".*".join(re.escape(part.strip()) for part in self._plain(shown).split("..."))
        deadline = time.monotonic() + _PATIENCE_SECONDS * repeats
        while not re.fullmatch(pattern, self._plain(output := printed())):
            assert time.monotonic() < deadline, f"The guide shows:\n{shown}\nBut it is:\n{output}"
            time.sleep(0.2)

    def _plain(self, text):
        return " ".join(_VARYING.sub("*", text.replace(str(self._folder), "~/shop")).split())


def _end(process):
    with suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGTERM)
    process.wait()
