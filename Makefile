# Each target does its own set-up: `make run` and `make test` work alone in a fresh clone.
PYTHON ?= python3
BIN := .venv/bin
export SAM_CLI_TELEMETRY := 0

.PHONY: help run inspect test check sanitize format bench pins reader tesseract
help:  ## List the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / {printf "make %-14s %s\n", $$1, $$2}' $(MAKEFILE_LIST)

# The name goes through the environment, so that the shell never reads it as code.
run: export OATMILL_FILE := $(value FILE)
run: reader tesseract  ## Send FILE, or a sample, through the local stack and show the result
	@$(BIN)/python -m oatmill.cli.demo

inspect: export OATMILL_FILE := $(value FILE)
inspect: export OATMILL_PAGE := $(value PAGE)
inspect: reader tesseract  ## Draw what each layout step found on PAGE of FILE, into out/inspect
	@$(BIN)/python -m scripts.inspect_page

test: reader tesseract  ## Run the tests
	$(BIN)/python -m pytest -n 2 --dist loadscope $(ARGS)

check: reader  ## Lint, and check types, imports, the C compiler's warnings and the template
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	$(BIN)/cfn-lint template.yaml $(wildcard templates/*.yaml)

sanitize: reader tesseract  ## Run the tests of PDFs under ASan and UBSan; needs Linux and GCC
	$(BIN)/python -m scripts.sanitize

format: .venv/ready  ## Format the code
	$(BIN)/ruff check --fix .
	$(BIN)/ruff format .

bench: .venv-bench/ready tesseract  ## Measure speed and quality beside the peers; ONLY=a,b picks sections
	@.venv-bench/bin/python -m scripts.build_native
	@.venv-bench/bin/python -m compileall -q shared
	.venv-bench/bin/python -m tests.benchmarks $(ONLY)

PIN := uv pip compile pyproject.toml --quiet $(patsubst %,--extra %,local ppocr azure langchain llama-index) \
	--universal --python-version 3.11 --no-header --no-annotate
pins:  ## Pin the development and benchmark requirements anew (needs uv)
	$(PIN) --group dev -o requirements/dev.txt
	$(PIN) --group dev --group bench -c requirements/dev.txt -o requirements/bench.txt

# The bytecode is for where Python is told to write none: each worker would compile the package anew.
reader: .venv/ready  ## Compile the reader, if its C source has changed
	@$(BIN)/python -m scripts.build_native
	@$(BIN)/python -m compileall -q shared

tesseract:
	@sh scripts/need-tesseract.sh

.venv/ready: requirements/dev.txt requirements/tesserocr.txt pyproject.toml
	@sh scripts/make-venv.sh "$(PYTHON)" $(@D) $<

.venv-bench/ready: requirements/bench.txt requirements/tesserocr.txt pyproject.toml
	@sh scripts/make-venv.sh "$(PYTHON)" $(@D) $<

-include layers/layer.mk deploy.mk
