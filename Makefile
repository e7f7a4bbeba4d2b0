PYTHON ?= python3
PREFIX ?= $(HOME)/.local
VENV ?= .venv
BIN := $(VENV)/bin
APP := $(PREFIX)/share/consensus-app
PIP := -m pip install --quiet --disable-pip-version-check --constraint constraints.txt
NEW_VENV = $(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Consensus needs Python 3.11 or newer; name one with PYTHON=")' && $(PYTHON) -m venv
PYTEST := -m pytest --numprocesses 3 --dist worksteal
QUICK := tests/rules tests/kernel tests/release tests/mcp_server/test_tools.py \
	$(addprefix tests/operations/,plans builds projects test_every_operation.py)
# The percentage of all branches that the tests must take, and that tests/rules must take of the rules.
BRANCHES := 91.5
RULE_BRANCHES := 98

.PHONY: run test quick lint docs format generate bench faults pictures clients llama install uninstall constraints

run: $(VENV)/.ready ## Start Consensus on port 3500. Options go in ARGS.
	$(BIN)/consensus serve $(ARGS)

test: $(VENV)/.dev-ready ## Every test. With COVERAGE=1 and Python 3.14, it also fails if too few branches were taken.
	$(BIN)/python -m compileall -q packages # once, and not in every process that a test starts
ifdef COVERAGE
	$(BIN)/coverage erase
	$(BIN)/coverage run $(PYTEST) tests/rules $(ARGS)
	$(BIN)/python scripts/check_coverage.py $(RULE_BRANCHES) '*/rules/*'
	scripts/with-postgresql $(BIN)/coverage run $(PYTEST) --ignore tests/rules $(ARGS)
	$(BIN)/python scripts/check_coverage.py $(BRANCHES)
else
	scripts/with-postgresql $(BIN)/python $(PYTEST) $(ARGS)
endif

quick: $(VENV)/.dev-ready ## The rules, the released names, and the main operations on SQLite.
	$(BIN)/python $(PYTEST) $(QUICK) -k 'not postgresql and not http' $(ARGS)

lint: $(VENV)/.dev-ready
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --platform linux
	$(BIN)/mypy --platform darwin --cache-dir .mypy_cache/darwin
	$(BIN)/mypy --platform win32 --cache-dir .mypy_cache/win32
	$(BIN)/lint-imports
	$(BIN)/python scripts/lint_scripts.py

docs: $(VENV)/.dev-ready ## The manual as a site, in dist/manual. A broken link fails it.
	$(BIN)/zensical build --strict

format: $(VENV)/.dev-ready
	$(BIN)/ruff check --fix --exit-zero --quiet .
	$(BIN)/ruff format .

generate: $(VENV)/.dev-ready ## Rewrite the files that are made from the registry.
	$(BIN)/python scripts/generate.py

bench: $(VENV)/.dev-ready ## CORPUS is a file of revision pairs, and BUILDS one of plans with their builds.
	$(if $(CORPUS),,$(error name a corpus: make bench CORPUS=cases.jsonl.gz))
	$(BIN)/python benchmarks/anchor_accuracy.py "$(CORPUS)"
	$(if $(BUILDS),$(BIN)/python benchmarks/attribution.py "$(BUILDS)")
	$(if $(BUILDS),$(BIN)/python benchmarks/build_check.py "$(BUILDS)")
	$(BIN)/python benchmarks/write_cost.py "$(CORPUS)"
	$(BIN)/python benchmarks/store_size.py "$(CORPUS)"
	$(BIN)/python benchmarks/start_cost.py
	$(BIN)/python benchmarks/agent_cost.py
	$(BIN)/python benchmarks/page_load.py "$(CORPUS)"
	$(BIN)/python benchmarks/page_cost.py
	$(BIN)/python benchmarks/terminal_load.py "$(CORPUS)"
	$(BIN)/python benchmarks/council_path.py
	$(BIN)/python benchmarks/build_speed.py
	$(BIN)/python benchmarks/guard_accuracy.py "$(CORPUS)"
	$(BIN)/python benchmarks/command_guard.py
	$(BIN)/python benchmarks/server_load.py "$(CORPUS)"
	$(BIN)/python benchmarks/refusal_cost.py
	$(BIN)/python benchmarks/scale.py "$(CORPUS)"

faults: $(VENV)/.dev-ready ## The long form of the tests of kills and of fuzzing.
	CONSENSUS_TEST_KILLS=200 CONSENSUS_TEST_EXAMPLES=40 $(MAKE) test \
		ARGS="--timeout 3600 tests/store/test_faults.py tests/web/test_fuzzing.py $(ARGS)"

pictures: $(VENV)/.dev-ready ## The manual's pictures. With ARGS=FOLDER, every screen in every look.
	$(BIN)/python scripts/pictures.py $(ARGS)
	$(BIN)/python scripts/guide_pictures.py
	$(BIN)/python scripts/terminal_picture.py

clients: $(VENV)/.dev-ready ## The MCP conformance suite, and real agents. Needs Linux, tmux and Node.js 22.19.
	npm install --prefix .clients --no-package-lock --silent \
		@modelcontextprotocol/conformance@0.2.0-alpha.12 @openai/codex@0.177.3 \
		@anthropic-ai/claude-code@2.1.358 @google/gemini-cli@0.72.0 @github/copilot@1.0.102 \
		opencode-ai@1.19.5 @earendil-works/pi-coding-agent@1.11.0
	scripts/isolated $(BIN)/pytest tests/clients/real_clients.py tests/clients/real_agents.py \
		tests/clients/real_reviews.py tests/clients/real_guards.py $(ARGS)

llama: $(VENV)/.dev-ready .clients/small.gguf ## Runs on a real model. Needs llama.cpp's llama-server.
	$(BIN)/pytest tests/clients/real_llama.py $(ARGS)

.clients/small.gguf:
	$(NEW_VENV) .clients/venv
	.clients/venv/bin/python $(PIP) gguf huggingface_hub ml_dtypes safetensors
	.clients/venv/bin/python scripts/small_model.py $@.part
	mv $@.part $@

install: ## Put the command in PREFIX/bin, with an environment of its own.
	$(NEW_VENV) "$(APP)"
	"$(APP)/bin/python" $(PIP) .
	mkdir -p "$(PREFIX)/bin"
	ln -sf "$(APP)/bin/consensus" "$(PREFIX)/bin/consensus"
	@case ":$$PATH:" in *":$(PREFIX)/bin:"*) echo "Installed. Try: consensus serve";; \
	*) echo 'Installed. Add this to your shell profile: export PATH="$(PREFIX)/bin:$$PATH"';; esac

uninstall: ## Your plans stay in their home.
	rm -rf "$(APP)" "$(PREFIX)/bin/consensus"

constraints: $(VENV)/.dev-ready ## Pin the versions that are installed now. Pins for other systems stay.
	$(BIN)/python scripts/pin_versions.py

$(VENV)/.ready: pyproject.toml constraints.txt
	$(NEW_VENV) $(VENV)
	$(BIN)/python $(PIP) --editable .
	touch $@

$(VENV)/.dev-ready: pyproject.toml constraints.txt
	$(NEW_VENV) $(VENV)
	$(BIN)/python $(PIP) --editable '.[dev]'
	touch $(VENV)/.ready $@
