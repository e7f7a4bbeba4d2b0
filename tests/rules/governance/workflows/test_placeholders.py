import pytest

from consensus_core import Invalid
from consensus_core.rules.governance.workflows.placeholders import filled

VALUES = {"input": {"n": 7, "tags": ["a", "b"], "text": "{{ input.n }}"}}


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        ({"a": ["{{ input.n }}", True]}, {"a": [7, True]}),
        ("{{input.tags.1}} of {{ input.tags }}", 'b of ["a", "b"]'),
        ("Said {{ input.text }}", "Said {{ input.n }}"),
    ],
)
def test_placeholders_are_filled_once_and_alone_keep_their_type(data, expected):
    assert filled(data, VALUES) == expected


@pytest.mark.parametrize("path", ["input.absent", "input.tags.2", "input.tags.x", "input.n.x"])
def test_a_placeholder_for_nothing_is_refused(path):
    with pytest.raises(Invalid, match=f"there is no {path}"):
        filled(f"{{{{ {path} }}}}", VALUES)
