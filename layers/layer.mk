# `make deploy` stages the layer itself, for the stack's architecture.
ARCHITECTURE ?= x86_64

.PHONY: layer
layer: .venv/ready  ## Stage the Lambda layer; ARCHITECTURE=x86_64 or arm64
	$(BIN)/python -m scripts.stage_layer $(ARCHITECTURE)
