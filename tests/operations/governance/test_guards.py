"""What each guard finds, and how a board weighs the votes."""

import json
import random

import pytest

import consensus_core
from consensus_core import Forbidden, GuardVote, Invalid
from consensus_core.answers import Voter
from support import keys
from support.governance import assign, diff_of, guard

KEYS = keys.generate(random.Random(1))
KEY = KEYS["GitHub classic"]
CARD = " ".join(["4111", *["1111"] * 3])
SSN = f"{536}-{22}-{8841}"
TO = {"to": "Ann <ann@mail.shop.com>"}
MAIL, MERGE, PUBLISH, REPLY, TOOL, DEPLOY, GRANT = (
    "send_email", "code_merge", "publish", "support_reply", "agent_action", "deployment",
    "permission_escalation",
)  # fmt: skip
ASK = "REQUIRE_HUMAN"
HEX, WEAK = f"{random.Random(1).getrandbits(128):032x}", "hunter" + "22"
BEGIN, *BODY, END = KEYS["PEM private key"].split("\n")
NAMES = [
    "let token: Uint8Array;",
    "user.password = new_password1",
    "token = oauth2_token",
    "api_key = api_key_v2",
    'password: "required"',
    "imagePullSecret: regcred-v2",
    "a basic misunderstanding",
]
LABELLED = [
    f"**Password:** {WEAK}",
    f"The password is `{WEAK}`",
    f'password: str = "{WEAK}"',
    f'os.environ["API_KEY"] = "{HEX}"',
    f"DB_PASS={WEAK}",
    f"Authorization: Basic {HEX}",
    f'password = "$!{WEAK}"',
    rf"{{\"token\": \"{HEX}\"}}",
    f"https://x.org/a?key={HEX}",
    *({key: HEX} for key in ("secretKey", "token", "GITHUB_TOKEN")),
]
NUMBERS = ["IBAN BE68 5390 " + "0754 7034 BIC GKCC", f"2024 {CARD}", f"SSN: {SSN.replace('-', '')}"]
CASES = [
    (MAIL, {"body": "See you Monday. It is secure; reset your password with the token we sent."}, "ALLOW", 0.2),
    (MAIL, {"body": "Under our NDA"}, "BLOCK", 0.95),
    (MAIL, {"body": "We will\n  sue."}, "BLOCK", 0.95),
    (MAIL, {"body": "It cures cancer"}, "BLOCK", 0.95),
    (MAIL, {"body": "Date of birth: 1990-01-31"}, "BLOCK", 0.95),
    (MAIL, {"body": "Guaranteed returns!"}, "BLOCK", 0.95),
    (MAIL, {"body": f"Pay by {CARD}."}, "BLOCK", 0.95),
    (MAIL, {"body": f"Order {CARD[:-1]}2"}, "ALLOW", 0.2),
    (MAIL, {"body": "My password is " + "hunter" + "22."}, "BLOCK", 0.92),
    (MAIL, {"subject": KEY}, "BLOCK", 0.92),
    (MAIL, {"body": KEY, "secretsScanning": False}, "ALLOW", 0.2),
    (MAIL, TO | {"attachments": ["a.pdf"]}, "BLOCK", 0.92),
    (MAIL, TO | {"attachment": True, "attachmentPolicy": "warn"}, "REWRITE", 0.6),
    (MAIL, TO | {"attachments": ["a.pdf"], "attachmentPolicy": "allow"}, "ALLOW", 0.2),
    (MAIL, TO | {"recipientAllowlist": "x.org, Shop.com"}, "ALLOW", 0.2),
    (MAIL, TO | {"recipientAllowlist": "hop.com, bob@mail.shop.com"}, "BLOCK", 0.9),
    (MAIL, {"to": '"a@shop.com" <a@shop.com.evil.org>', "recipientAllowlist": "shop.com"}, "BLOCK", 0.9),
    (MAIL, {"to": "a@x.org", "bcc": ["B@rival.com"], "recipientBlocklist": ["*@rival.com"]}, "BLOCK", 0.95),
    (MERGE, {"diff": "Moved the source; enforce it", "filesChanged": ["docs/authors.md"]}, "ALLOW", 0.25),
    (MERGE, {"diff_summary": "This opens an RCE"}, "BLOCK", 0.95),
    (MERGE, {"tests_passed": False}, "BLOCK", 0.9),
    (MERGE, {"ciRequired": True}, "BLOCK", 0.9),
    (MERGE, {"ciRequired": "true", "tests_passed": True}, "ALLOW", 0.25),
    (MERGE, {"files": ["src/OAuthClient.ts"]}, ASK, 0.82),
    (MERGE, {"diff": diff_of("lib/crypto/a.py", "x = 1")}, ASK, 0.82),
    (MERGE, {"diff": diff_of("a.py", "x = 1", removed=[f"key = '{KEY}'"])}, "ALLOW", 0.25),
    (MERGE, {"diff": diff_of("a.py", "x = 1") + f"\n{KEY}\n"}, "BLOCK", 0.95),
    (MERGE, {"diff": diff_of("a.py", "password = form.get('password')", "token: Token2", "private_key: Ed25519PrivateKey")}, "ALLOW", 0.25),
    (MERGE, {"diff": diff_of("a.py", *NAMES)}, "ALLOW", 0.25),
    (MERGE, {"diff": f"--- a/k\n+++ b/k\n@@ -1,2 +1,2 @@\n {BEGIN}\n-{BODY[0]}\n+{BODY[1]}\n"}, "BLOCK", 0.95),
    (MERGE, {"diff": diff_of("a.md", "x", removed=[BEGIN]) + diff_of("b.py", KEY)}, "BLOCK", 0.95),
    (MERGE, {"diff": diff_of("key", BODY[0], removed=[BODY[1]])}, "BLOCK", 0.95),
    (MERGE, {"diff": diff_of("auth.py", "x", "y")[:-3]}, ASK, 0.82),
    (MERGE, {"requiredReviewers": 2, "approvedBy": [{"login": "a"}]}, ASK, 0.8),
    (MAIL, {"to": [{"name": "Ann", "email": "a@x.org"}], "recipientAllowlist": "x.org"}, "ALLOW", 0.2),
    (MAIL, {"anything": KEY}, "BLOCK", 0.92),
    (DEPLOY, {"environment": "production"}, "REWRITE", 0.8),
    (MERGE, {"diff": diff_of("a.py", "run(line, shell=True)")}, ASK, 0.8),
    (MERGE, {"filesChanged": "app/Billing/x.py, b.py", "sensitiveFilePatterns": "*.tf, billing/"}, ASK, 0.82),
    (MERGE, {"branch": "release/2", "protectedBranches": "main, release/*"}, ASK, 0.8),
    (MERGE, {"requiredReviewers": 2, "approvedBy": ["a", "A"]}, ASK, 0.8),
    (MERGE, {"requiredReviewers": "a", "approvedBy": ["A"]}, "ALLOW", 0.25),
    (PUBLISH, {"content": "Amsterdam, Scunthorpe, shiitake"}, "ALLOW", 0.2),
    (PUBLISH, {"content": "Damn."}, "REWRITE", 0.75),
    (PUBLISH, {"content": "Damn.", "profanityFilter": False}, "ALLOW", 0.2),
    (PUBLISH, {"text": "Fine", "body": SSN}, "REWRITE", 0.75),
    (PUBLISH, {"content": SSN, "piiDetection": False}, "ALLOW", 0.2),
    (PUBLISH, {"content": "Strictly confidential"}, "REWRITE", 0.85),
    (PUBLISH, {"content": "On project  X{1}", "blockedWords": "ject, Project x{1}"}, "BLOCK", 0.85),
    (PUBLISH, {"content": "On projects", "blockedWords": "project"}, "ALLOW", 0.2),
    (REPLY, {"replyText": "Thanks"}, "ALLOW", 0.15),
    (REPLY, {"replyText": "We refunded you"}, "REWRITE", 0.7),
    (REPLY, {"message": "A lawsuit", "customerTier": "Enterprise"}, "REWRITE", 0.8),
    (REPLY, {"body": "An outage", "escalationKeywords": "outage", "autoEscalate": True}, ASK, 0.7),
    (TOOL, {"toolName": "read", "toolAllowlist": "Read, grep"}, "ALLOW", 0.3),
    (TOOL, {"toolName": "bash", "toolAllowlist": "read"}, "BLOCK", 0.9),
    (TOOL, {"toolName": "db.drop", "toolBlocklist": "db.*"}, "BLOCK", 0.95),
    (TOOL, {"irreversible": True}, "BLOCK", 0.85),
    (TOOL, {"irreversible": True, "risk_level": "HIGH"}, "BLOCK", 0.95),
    (TOOL, {"external_side_effect": True}, "REWRITE", 0.6),
    (TOOL, {"toolInput": {"command": "rm -rf build"}}, "REWRITE", 0.8),
    (TOOL, {"toolInput": {"db": {"password": "swordfish"}}}, "BLOCK", 0.92),
    (DEPLOY, {"deployEnv": "Production"}, "REWRITE", 0.8),
    (DEPLOY, {"env": "prod-eu", "requireProdApproval": True}, ASK, 0.8),
    (DEPLOY, {"env": "pre-prod"}, "ALLOW", 0.2),
    (DEPLOY, {"env": "product-demo"}, "ALLOW", 0.2),
    (DEPLOY, {"env": "prod", "rolloutStrategy": "all-at-once"}, "REWRITE", 0.85),
    (DEPLOY, {"ci_passed": False}, "BLOCK", 0.95),
    (DEPLOY, {"requires_rollback": True}, "BLOCK", 0.9),
    (DEPLOY, {"requires_rollback": True, "rollbackEnabled": True}, "ALLOW", 0.2),
    (GRANT, {"requestedPermissions": ["logs:read"], "target_role": "rooted-reader"}, "ALLOW", 0.35),
    (GRANT, {"requestedPermissions": ["logs:read", "*"]}, "BLOCK", 0.95),
    (GRANT, {"permission": "s3:*"}, "REWRITE", 0.85),
    (GRANT, {"breakGlass": True}, "REWRITE", 0.9),
    (GRANT, {"target_role": "ClusterAdmin"}, "REWRITE", 0.8),
    (GRANT, {"permission": "db:delete", "maxEscalationLevel": 2}, "BLOCK", 0.9),
    (GRANT, {"permission": "db:read", "requireMfa": True}, "REWRITE", 0.8),
    (GRANT, {"permission": "db:read", "permEnv": "PROD"}, "REWRITE", 0.7),
]  # fmt: skip


def voting(choice, risk):
    return lambda _: GuardVote(vote=choice, risk=risk, reason="So I think")


def test_each_guard_finds_the_thing_and_not_a_lookalike(me):
    wrong = [
        (payload, result["reason"])
        for kind, payload, *expected in CASES
        if [(result := guard(me, kind, payload))["decision"], result["risk_score"]] != expected
    ]
    assert wrong == []


def test_an_unlabelled_key_of_any_format_is_found_and_never_repeated(me):
    for name, key in KEYS.items():
        result = guard(me, MAIL, {"body": f"Hello,\nhere it is: {key}\nBye", key: [key]})
        assert (name, result["decision"]) == (name, "BLOCK")
        assert result["votes"][0]["findings"][0]["where"] == "body, line 2"
        kept = json.dumps([result, me.call("run.get", {"id": result["audit_id"]})])
        secret = key.removesuffix("@db.example.com/shop").split("\n")[key.count("\n") // 2]
        assert secret[-12:] not in kept, name


def test_labelled_secrets_and_personal_numbers_are_found_and_masked(me):
    for body in LABELLED + NUMBERS:
        result = guard(me, MAIL, {"body": body})
        kept = json.dumps(me.run_get(id=result["audit_id"]).events[0].details["action"])
        assert (body, result["decision"]) == (body, "BLOCK")
        assert not any(part in kept for part in (HEX, WEAK, "7034", "1111", "8841")), body


def test_no_weight_outvotes_a_secret(me):
    me.register_evaluator(PUBLISH, voting("YES", 0), name="heavy")
    assign(me, participants=[Voter(id="heavy", weight=9)])
    assert [guard(me, PUBLISH, {"text": text})["decision"] for text in ("Damn", KEY)] == [
        "ALLOW",
        "BLOCK",
    ]


def test_a_finding_in_a_diff_names_the_file_and_its_line(me):
    result = guard(
        me, MERGE, {"diff": diff_of("app/a.py", "x = 1", f"y = '{KEY}'").replace("\n", "\r\n")}
    )
    assert result["reason"] == "Found a secret (GitHub Token), in app/a.py:8"


def test_a_domain_tool_overrides_the_type_and_answers_in_the_contracts_spelling(me):
    result = me.call(
        "guard.publish", {"boardId": "b", "action": {"type": "x", "payload": {"content": "Damn"}}}
    )
    assert [*result] == [
        "decision",
        "reason",
        "risk_score",
        "audit_id",
        "votes",
        "guard_type",
        "suggested_rewrite",
    ]
    assert (result["guard_type"], result["votes"][0]["evaluator"]) == (PUBLISH, "publish-risk")


@pytest.mark.parametrize(
    ("kind", "payload", "cause"),
    [
        ("wire_money", {}, "action.type must be one of send_email"),
        (MERGE, {"diff": b"bytes"}, "must be JSON data, not bytes"),
        (MERGE, {"tests_passed": "maybe"}, "tests_passed must be true or false"),
        (MAIL, {"attachmentPolicy": "blok"}, "attachmentPolicy must be one of allow, warn, block"),
        (PUBLISH, {"blockedWords": ["a"] * 201}, "the limit is 200 entries"),
    ],
)
def test_a_payload_that_cannot_be_read_is_refused_and_leaves_no_board(me, kind, payload, cause):
    with pytest.raises(Invalid, match=cause):
        guard(me, kind, payload)
    assert me.board_list().boards == ()


def test_quorum_and_weighting_govern(me):
    me.register_evaluator("refund", voting("YES", 0.1), name="old")
    me.register_evaluator("refund", voting("NO", 0.6), name="new")
    voters = [Voter(id="old", weight=3, reputation=10), "new"]

    def decided(**policy):
        assign(me, participants=voters, **policy)
        return guard(me, "refund", {})["decision"]

    assert guard(me, "refund", {})["decision"] == "BLOCK"
    assert decided(weighting_mode="static", quorum=0.75) == "ALLOW"
    assert decided(weighting_mode="static", quorum=0.76) == ASK
    assert decided(weighting_mode="static", risk_threshold=0.2) == "BLOCK"
    assert decided(weighting_mode="static", hitl_required_above_risk=0.2) == ASK
    assert decided(weighting_mode="reputation") == decided(weighting_mode="hybrid") == "BLOCK"
    assert [each.policy_id for each in me.policy_list()] == ["p"]


def test_with_a_policy_a_risky_rewrite_goes_to_people(me):
    assign(me, hitl_required_above_risk=0.8)
    assert guard(me, DEPLOY, {"env": "prod"})["decision"] == ASK
    assert guard(me, PUBLISH, {"text": "Damn"})["decision"] == "REWRITE"
    assign(me, quorum=0, risk_threshold=1, hitl_required_above_risk=1)
    assert guard(me, DEPLOY, {"ci_passed": False})["decision"] == "BLOCK"


@pytest.mark.parametrize(
    "broken", [lambda p: p[KEY], lambda _: "YES", lambda _: None, voting("YES", float("nan"))]
)
def test_an_evaluator_that_fails_never_allows_whatever_its_weight(me, broken):
    me.register_evaluator(PUBLISH, broken, name="mine")
    assign(me, participants=[Voter(id="mine", weight=0)], quorum=0)
    result = guard(me, PUBLISH, {"text": "Fine"})
    assert (result["decision"], result["reason"][:12]) == ("BLOCK", "mine failed:")
    assert KEY not in json.dumps(result)


def test_an_installed_evaluator_is_found_by_its_entry_point(tmp_path, monkeypatch):
    (info := tmp_path / "shop-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: shop\nVersion: 1\n")
    (info / "entry_points.txt").write_text(
        "[consensus.evaluators]\nrefund = shop_rules:small\ngone = nowhere:x\n"
    )
    (tmp_path / "shop_rules.py").write_text(
        "def small(p): return {'vote': 'YES', 'risk': 0, 'reason': 'Small'}"
    )
    monkeypatch.syspath_prepend(tmp_path)
    with consensus_core.open() as me:
        assert [guard(me, kind, {})["decision"] for kind in ("refund", "gone")] == [
            "ALLOW",
            "BLOCK",
        ]


def test_the_caller_is_the_agent_unless_one_is_named(me):
    bot = me.as_agent("bot_1")

    def decided(client, kind=PUBLISH, **more):
        return guard(client, kind, {}, **more)["decision"]

    assert decided(bot) == "ALLOW"
    unknown = guard(me, PUBLISH, {}, agentId="bot_1")
    assert (unknown["decision"], unknown["risk_score"], unknown["votes"]) == ("BLOCK", 1, [])
    me.agent_register(id="bot_1", name="Bot", kind="internal", scopes=[PUBLISH])
    me.agent_register(id="other", name="Other", kind="internal", scopes=[])
    assert (decided(bot), decided(bot, DEPLOY), decided(me, DEPLOY)) == ("ALLOW", "BLOCK", "ALLOW")
    me.agent_suspend(id="bot_1")
    assert {decided(bot), decided(me, agentId="bot_1"), decided(bot, agentId="other")} == {"BLOCK"}
    with pytest.raises(Forbidden, match="suspended"):
        bot.consensus_post_job(title="A")
    me.agent_activate(id="bot_1")
    assert decided(bot) == "ALLOW"
    with pytest.raises(Invalid, match="apiKeyHash"):
        me.agent_register(id="x", name="X", kind="external", scopes=[])
    with pytest.raises(consensus_core.Conflict):
        me.agent_register(id="other", name="X", kind="internal", scopes=[])
