from typing import Literal

import pytest

from consensus_core import Edit
from consensus_core.rules.plans.tree import Node
from consensus_core.rules.schema import Schemas
from consensus_core.rules.wire import UNSET, Json

STRING, NULL = {"type": "string"}, {"type": "null"}


@pytest.mark.parametrize(
    ("kind", "default", "schema"),
    [
        (str | None, None, STRING),
        (str | None, UNSET, {"anyOf": [STRING, NULL]}),
        (Literal["a", "b"], None, STRING | {"enum": ["a", "b"]}),
        (tuple[str, ...], None, {"type": "array", "items": STRING}),
        (Json, None, {"type": "object"}),
        (dict[str, str], None, {"type": "object", "additionalProperties": STRING}),
        (Edit, None, {"type": "object", "properties": {"Old": STRING, "New": STRING}, "required": ["Old", "New"]}),
    ],
)  # fmt: skip
def test_an_argument_is_described_in_place_with_null_only_where_it_has_a_meaning(
    kind, default, schema
):
    assert Schemas().of_argument(kind, default) == schema


def test_an_answers_class_is_defined_once_even_if_it_holds_itself():
    schemas, reference = Schemas("#/types/"), {"$ref": "#/types/Node"}
    assert schemas.of_answer(Node) == reference
    (node,) = schemas.definitions.values()
    assert node["properties"]["Items"] == {"anyOf": [{"type": "array", "items": reference}, NULL]}
    assert node["required"] == ["Kind", "Id"]
