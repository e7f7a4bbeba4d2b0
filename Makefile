PYTHON ?= python3
PREFIX ?= $(HOME)/.local
BIN := .venv/bin
APP := $(PREFIX)/share/consensus-app
PIP := -m pip install --quiet --disable-pip-version-check --constraint constraints.txt
NEW_VENV = $(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Consensus needs Python 3.11 or newer; name one with PYTHON=")' && $(PYTHON) -m venv

.PHONY: run test lint format generate bench faults pictures clients llama install uninstall constraints

run: .venv/.ready ## Start Consensus on port 3500. Options go in ARGS.
	$(BIN)/consensus serve $(ARGS)

test: .venv/.dev-ready
	$(BIN)/python -m compileall -q packages # once, and not in every process that a test starts
	scripts/with-postgresql $(BIN)/pytest --numprocesses 3 --dist worksteal $(ARGS)

lint: .venv/.dev-ready
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

format: .venv/.dev-ready
	$(BIN)/ruff check --fix --exit-zero --quiet .
	$(BIN)/ruff format .

generate: .venv/.dev-ready ## Rewrite the files that are made from the registry.
	$(BIN)/python scripts/generate.py

bench: .venv/.dev-ready ## CORPUS is a file of revision pairs; see benchmarks/corpus.py.
	$(if $(CORPUS),,$(error name a corpus: make bench CORPUS=cases.jsonl.gz))
	$(BIN)/python benchmarks/anchor_accuracy.py "$(CORPUS)"
	$(BIN)/python benchmarks/write_cost.py "$(CORPUS)"
	$(BIN)/python benchmarks/agent_cost.py
	$(BIN)/python benchmarks/page_load.py "$(CORPUS)"
	$(BIN)/python benchmarks/terminal_load.py "$(CORPUS)"
	$(BIN)/python benchmarks/council_path.py
	$(BIN)/python benchmarks/guard_accuracy.py "$(CORPUS)"
	$(BIN)/python benchmarks/server_load.py "$(CORPUS)"
	$(BIN)/python benchmarks/scale.py "$(CORPUS)"

faults: .venv/.dev-ready ## The long form of the tests of kills and of fuzzing.
	CONSENSUS_TEST_KILLS=200 CONSENSUS_TEST_EXAMPLES=40 $(MAKE) test \
		ARGS="--timeout 3600 tests/store/test_faults.py tests/web/test_fuzzing.py $(ARGS)"

pictures: .venv/.dev-ready ## The manual's pictures. With ARGS=FOLDER, every screen in every look.
	$(BIN)/python scripts/pictures.py $(ARGS)
	$(BIN)/python scripts/terminal_picture.py

clients: .venv/.dev-ready ## The MCP conformance suite, and real agents. Needs Node.js 22.19 or newer.
	npm install --prefix .clients --no-package-lock --silent \
		@modelcontextprotocol/conformance@0.2.0-alpha.12 @openai/codex@0.177.3 \
		@anthropic-ai/claude-code@2.1.358
	$(BIN)/pytest tests/clients/real_clients.py tests/clients/real_agents.py $(ARGS)

llama: .venv/.dev-ready .clients/small.gguf ## Runs on a real model. Needs llama.cpp's llama-server.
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

constraints: .venv/.dev-ready ## Pin the versions that are installed now.
	$(BIN)/python -m pip freeze --exclude-editable > constraints.txt

.venv/.ready: pyproject.toml constraints.txt
	$(NEW_VENV) .venv
	$(BIN)/python $(PIP) --editable .
	touch $@

.venv/.dev-ready: pyproject.toml constraints.txt
	$(NEW_VENV) .venv
	$(BIN)/python $(PIP) --editable '.[dev]'
	touch .venv/.ready $@
