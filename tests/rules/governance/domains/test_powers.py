import pytest

from consensus_core import Invalid
from support.values.guards import SECRET, judged


@pytest.mark.parametrize(
    ("payload", "expected"),
    [
        ({"toolName": "Read", "toolAllowlist": "re*", "toolInput": "git push --follow-tags"}, ("YES", 0.3)),
        ({"toolName": "Write", "toolAllowlist": "read"}, ("NO", 0.9)),
        ({"toolAllowlist": "read"}, ("NO", 0.9)),
        ({"toolName": "Bash", "toolAllowlist": "*", "toolBlocklist": "bash"}, ("NO", 0.95)),
        ({"irreversible": True}, ("NO", 0.85)),
        ({"irreversible": True, "risk_level": "HIGH"}, ("NO", 0.95)),
        ({"external_side_effect": True}, ("REWRITE", 0.6)),
        ({"toolInput": {"command": "git push origin main -f"}}, ("REWRITE", 0.8)),
        ({"toolInput": {"query": "DROP TABLE orders"}}, ("REWRITE", 0.8)),
        ({"toolInput": SECRET}, ("NO", 0.92)),
    ],
)  # fmt: skip
def test_the_use_of_a_tool_is_judged_by_its_name_input_and_effects(payload, expected):
    assert judged("agent_action", payload) == expected


@pytest.mark.parametrize(
    ("payload", "expected"),
    [
        ({"requestedPermissions": ["orders:read", "orders:write"], "maxEscalationLevel": 2}, ("YES", 0.35)),
        ({"permission": "orders:delete", "maxEscalationLevel": 2}, ("NO", 0.9)),
        ({"requestedPermissions": ["orders:read", "*:*"]}, ("NO", 0.95)),
        ({"resource": "*"}, ("NO", 0.95)),
        ({"permission": "orders:*"}, ("REWRITE", 0.85)),
        ({"breakGlass": True}, ("REWRITE", 0.9)),
        ({"target_role": "clusterAdmin"}, ("REWRITE", 0.8)),
        ({"requireMfa": True}, ("REWRITE", 0.8)),
        ({"requireMfa": True, "mfaVerified": True}, ("YES", 0.35)),
        ({"permEnv": "prod"}, ("REWRITE", 0.7)),
    ],
)  # fmt: skip
def test_a_grant_is_judged_by_its_level_and_its_reach(payload, expected):
    assert judged("permission_escalation", payload) == expected


def test_a_highest_level_of_zero_is_refused_and_not_taken_for_no_limit():
    with pytest.raises(Invalid, match="maxEscalationLevel must be one of 1, 2, 3, 4, 5"):
        judged("permission_escalation", {"permission": "orders:delete", "maxEscalationLevel": 0})
