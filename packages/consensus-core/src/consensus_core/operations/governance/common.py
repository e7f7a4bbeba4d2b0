"""The arguments that governance's operations share, and how they are declared."""

from functools import partial
from typing import Annotated, TypeAlias

from consensus_core.kernel.operation import About
from consensus_core.kernel.registry import operation

BoardId: TypeAlias = Annotated[str, About("the board; it is made on first use")]
OnlyBoard: TypeAlias = Annotated[str | None, About("only on this board")]
ForNewBoard: TypeAlias = Annotated[
    str | None, About("for a new board, the project whose roles it follows")
]
AsAgent: TypeAlias = Annotated[str | None, About("the agent to act as; by default you")]
Wait: TypeAlias = Annotated[float, About("the most seconds to wait")]

governing = partial(operation, area="governance")
