"""Follows a guide of the manual as a reader would.

- A block with a file's name as its title is saved as that file.
- In a `console` block, each command is run, and must print what the block shows.
- A `console` block with a title is another terminal. Its command is left running.
- A `text` block with a title is what that command prints later.

`...` stands for any text. Ids, secrets, times and addresses may differ. Where a command uses one
that the guide has shown, it is given the real one.
"""

import os
import re
import signal
import subprocess
import tempfile
import time
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import consensus_core
from support import CONSENSUS, ROOT, guide_model

_BLOCK_OR_PICTURE = re.compile(
    r'^```(\w+)(?: title="([^"]+)")?\n(.*?)^```|^!\[[^]]*\]\(\.\./(\S+)\)', re.DOTALL | re.MULTILINE
)
_COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)
_VARYING = re.compile(
    r"\b[a-z]{3}(?:-\w{3}){3}\b|\b[0-9a-f]{12,}\b|\d{4}-\d\d-\d\d|\b\d\d:\d\d(?::\d\d)?\b"
    r"|http://127\.0\.0\.1:\d+"
)
# These only read, so they can be repeated until a saved file has reached its plan.
_READS = re.compile(r"consensus (show|diff|waiting|plans|approvals)\b")
_PATIENCE_SECONDS = 60


@contextmanager
def newcomer(user, variables):
    """Give a reader who has `user` as their HOME, an empty repository there, and a model."""
    home, folder = consensus_core.Home(user / "home"), user / "shop"
    home.path.mkdir()
    (home.path / "consensus.json").write_text('{"Port": 0}')
    with guide_model.serving() as model_url:
        own = {
            "HOME": str(user),
            "PATH": f"{Path(CONSENSUS).parent}{os.pathsep}{variables['PATH']}",
            "CONSENSUS_HOME": str(home.path),
            "GIT_CONFIG_GLOBAL": str(ROOT / "tests/support/gitconfig"),
            "MODEL_URL": model_url,
            "MODEL": "stand-in",
        }
        subprocess.run(["git", "init", "--quiet", folder], env=variables | own, check=True)
        reader = Reader(folder, variables | own)
        try:
            yield reader
        finally:
            if home.server_process():
                reader.run("consensus stop")


class Reader:
    def __init__(self, folder, variables):
        self._folder, self._variables = folder, variables
        self._status, self._later, self._real = 0, None, {}

    def follow(self, guide, at_picture=lambda _: None):
        """Give the number of commands that were run."""
        count = 0
        with ExitStack() as self._terminals:
            for language, title, text, picture in _BLOCK_OR_PICTURE.findall(guide):
                if picture:
                    at_picture(picture)
                elif language == "console":
                    for command, shown in _COMMAND.findall(text):
                        real = _VARYING.sub(lambda example: self._real[example[0]], command)
                        (self._start if title else self._check)(real, shown)
                        count += 1
                elif language == "text" and title:
                    self._expect(self._later, f"...{text}...", repeats=True)
                elif title:
                    (file := self._folder / title).parent.mkdir(parents=True, exist_ok=True)
                    file.write_text(text)
        return count

    def run(self, command):
        """Give what a command prints."""
        process = self._shell(command, stdout=subprocess.PIPE)
        output, self._status = process.communicate()[0], process.returncode
        return output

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

    def _check(self, command, shown):
        self._expect(lambda: self.run(command), shown, repeats=bool(_READS.match(command)))

    def _start(self, command, shown):
        log = self._terminals.enter_context(tempfile.NamedTemporaryFile())  # noqa: SIM115
        self._terminals.callback(_end, self._shell(command, stdout=log, start_new_session=True))
        self._later = Path(log.name).read_text
        self._expect(self._later, f"{shown}...", repeats=True)

    def _expect(self, printed, shown, *, repeats):
        pattern = ".*".join(
            f"({_VARYING.pattern})".join(map(re.escape, _VARYING.split(part.strip())))
            for part in self._plain(shown).split("...")
        )
        deadline = time.monotonic() + _PATIENCE_SECONDS * repeats
        while not (found := re.fullmatch(pattern, self._plain(output := printed()))):
            assert time.monotonic() < deadline, f"The guide shows:\n{shown}\nBut it is:\n{output}"
            time.sleep(0.2)
        self._real.update(zip(_VARYING.findall(shown), found.groups(), strict=True))

    def _plain(self, text):
        return " ".join(text.replace(str(self._folder.parent), "~").split())


def _end(process):
    with suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGTERM)
    process.wait()
