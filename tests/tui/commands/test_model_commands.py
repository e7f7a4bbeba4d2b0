"""Choosing a model, and waiting for one, with the commands."""

import os
import pty
import subprocess

from support import CONSENSUS
from support.commands import run, running
from support.providers import Refusal


def test_a_model_is_chosen_from_the_providers_list(provider):
    provider.models = [{"id": "large"}, {"id": "small"}]
    add = ["models", "add", "openai", "--name", "gpt", "--url", f"{provider.url}/v1"]
    refused = run(*add, status=2).stderr
    assert ("2  small" in refused, "name one with --model" in refused) == (True, True)
    run(*add, "--model", "large", "--daily-tokens", "9000")

    keyboard, terminal = pty.openpty()
    os.write(keyboard, b"7\n2\n")
    choose = [CONSENSUS, "models", "choose", "gpt"]
    asked = subprocess.run(choose, stdin=terminal, capture_output=True, text=True, check=True)
    os.close(keyboard), os.close(terminal)
    assert "There is no model 7" in asked.stderr
    assert run("models", "list").stdout.split()[-6:] == [
        "gpt",
        "openai",
        "small",
        "0",
        "of",
        "9,000",
    ]


def test_a_run_that_is_watched_says_until_when_it_waits(me, plan, provider):
    me.create_llm(**provider.connection())
    provider.will(Refusal(429, retry_after="100"))
    with running("run", "answer", plan) as watching:
        said = next(line for line in watching.stderr if "waiting" in line)
    until = me.list_runs().runs[0].waiting_until.astimezone()
    assert said == f"waiting until {until:%H:%M:%S}: the provider answered 429: slow down\n"
