"""Carries out a model's calls. What goes wrong with one is its result, for the model to mend."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext

from consensus_core.kernel import registry
from consensus_core.kernel.backend import Answer
from consensus_core.kernel.operation import Operation
from consensus_core.ports import Folder
from consensus_core.rules import briefly
from consensus_core.rules.access.callers import Credentials
from consensus_core.rules.errors import ConsensusError, Invalid, NotFound
from consensus_core.rules.runs.conversation import Result, ToolCall, clipped
from consensus_core.rules.runs.transcripts import MASK, compact
from consensus_core.rules.wire import Json, WireError, from_wire
from consensus_core.services.runs import model_tools
from consensus_core.services.runs.run_request import RunRequest

_WRITERS = (model_tools.Write, model_tools.Edit, model_tools.Run)
_REWRITERS = ("apply", "submit", "write_text")
_CUT = "\n(Cut here. Call `more` to read on.)"


class Toolbox:
    """One run's tools. `watching` is entered around any call that may change a file."""

    def __init__(
        self,
        asked: RunRequest,
        perform: Callable[[Operation, Json, Credentials], Answer],
        credentials: Credentials,
        folder: Folder | None,
        watching: Callable[[], AbstractContextManager[None]],
        scrub: Callable[[str], str],
    ) -> None:
        self.tools = asked.tools
        self._asked, self._operate, self._credentials = asked, perform, credentials
        self._folder, self._watching, self._scrub = folder, watching, scrub
        self._unread = ""
        # Whether the model has been shown a mask, which it must not write in a secret's place.
        self.has_masked = False

    def use(self, call: ToolCall, tokens: int) -> Result:
        """Carry out a call, and give as much of its result as fits in some tokens."""
        try:
            text, failed = self._perform(call.name, call.arguments()), False
        except ConsensusError as refusal:
            extra = compact(refusal.extra) if refusal.extra else ""
            text, failed = f"Error: {refusal.message} {extra}".rstrip(), True
        masks, text = text.count(MASK), self._scrub(text)
        self.has_masked |= text.count(MASK) > masks
        shown = clipped(text, tokens)
        if shown != text or call.name == model_tools.MORE.name:
            self._unread = text[len(shown) :]
        return Result(call, text if shown == text else shown + _CUT, failed)

    def _perform(self, name: str, arguments: Json) -> str:
        names = [tool.name for tool in self.tools]
        if name not in names:
            raise NotFound(f"no such tool: {name[:100]}; the tools are {', '.join(names)}")
        if name == model_tools.MORE.name:
            return self._unread or "There is no more."
        kind = model_tools.file_tools(self._asked.task.writes, self._asked.scope).get(name)
        if kind and self._folder:
            try:
                tool: model_tools.FileTool = from_wire(arguments, kind)
            except WireError as error:
                raise Invalid(str(error)) from None
            self._check_unmasked(arguments if isinstance(tool, _WRITERS) else None)
            with self._watching() if isinstance(tool, _WRITERS) else nullcontext():
                return tool.use(self._folder)
        operation = registry.find(name)
        arguments = operation.from_model(arguments)
        self._check_unmasked([arguments.get("Edits"), name in _REWRITERS and arguments.get("Text")])
        if operation.lacks_project(arguments):
            arguments = {**arguments, "Project": self._asked.project.id}
        answer = self._operate(operation, arguments, self._credentials).body
        return answer if isinstance(answer, str) else compact(briefly.lean(answer))

    def _check_unmasked(self, written: object) -> None:
        if self.has_masked and MASK in compact(written):
            raise Invalid(f"{MASK} stands for a secret that you were not shown; edit around it")
