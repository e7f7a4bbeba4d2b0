"""Keys in their issuers' formats, made at run time so that none is ever committed."""

import base64
import json
import string

_ALNUM = string.ascii_letters + string.digits
_URLSAFE = _ALNUM + "-_"
_HEX = "0123456789abcdef"


def generate(rng):
    """Make one of each format."""

    def some(count, alphabet=_ALNUM):
        return "".join(rng.choices(alphabet, k=count))

    def digits(count):
        return some(count, string.digits)

    def part(**claims):
        return base64.urlsafe_b64encode(json.dumps(claims).encode()).decode().rstrip("=")

    def joined(*parts):
        return "".join(parts)

    fence, block = "-" * 5, "\n".join(some(64, _ALNUM + "+/") for _ in range(6))
    label = joined("RSA PRIVATE", " KEY")
    return {
        "AWS access key id": joined("AK", "IA", some(16, string.ascii_uppercase + "234567")),
        "AWS secret access key": some(40, _ALNUM + "+/"),
        "Anthropic": joined("sk-", "ant-api03-", some(93, _URLSAFE), "AA"),
        "Azure storage": joined("Account", "Key=", some(86, _ALNUM + "+/"), "=="),
        "DigitalOcean": joined("dop", "_v1_", some(64, _HEX)),
        "Discord bot": joined("M", some(25), ".", some(6), ".", some(38, _URLSAFE)),
        "GitHub classic": joined("gh", "p_", some(36)),
        "GitHub fine-grained": joined("github", "_pat_", some(22), "_", some(59)),
        "GitLab": joined("gl", "pat-", some(20, _URLSAFE)),
        "Google API": joined("AI", "za", some(35, _URLSAFE)),
        "Hugging Face": joined("hf", "_", some(34, string.ascii_letters)),
        "JSON Web Token": f"{part(alg='HS256')}.{part(sub=some(12))}.{some(43, _URLSAFE)}",
        "Mailchimp": joined(some(32, _HEX), "-us", digits(2)),
        "npm": joined("npm", "_", some(36)),
        "OpenAI": joined("sk-", "proj-", some(74, _URLSAFE), "T3Blbk", "FJ", some(74, _URLSAFE)),
        "PEM private key": f"{fence}BEGIN {label}{fence}\n{block}\n{fence}END {label}{fence}",
        "PostgreSQL URL": f"postgresql://app:{some(20)}@db.example.com/shop",
        "PyPI": joined("pypi-", "AgEIcHlwaS5vcmc", some(120, _URLSAFE)),
        "SendGrid": joined("SG", ".", some(22, _URLSAFE), ".", some(43, _URLSAFE)),
        "Shopify": joined("shp", "at_", some(32, _HEX)),
        "Slack bot": joined("xo", "xb-", digits(12), "-", digits(13), "-", some(24)),
        "Stripe": joined("sk", "_live_", some(99)),
        "Telegram bot": joined(digits(10), ":AA", some(33, _URLSAFE)),
        "Twilio": joined("S", "K", some(32, _HEX)),
    }
