# Deploying, and the checks that are too slow for CI.
STACK ?= oatmill
SAM := .venv-sam/bin/sam

.PHONY: deploy destroy check-deploy soak
# The values go through the environment, so that the shell never reads them as code.
deploy destroy: export OATMILL_STACK := $(value STACK)
deploy: export OATMILL_PARAMETERS := $(value PARAMETERS)
deploy: .venv/ready .venv-sam/ready  ## Deploy to AWS; STACK=name, PARAMETERS="Key=value ..."
	$(BIN)/python -m scripts.deploy $(SAM)

destroy: export OATMILL_CONFIRM := $(value CONFIRM)
destroy: .venv/ready .venv-sam/ready  ## Delete STACK from AWS, but not its data; asks first
	$(BIN)/python -m scripts.destroy $(SAM)

check-deploy: .venv/ready .venv-sam/ready layer  ## Build the zips and the OCR image, and try them; needs root
	$(BIN)/python -m scripts.check_zips $(SAM)
	@sh scripts/need-buildah.sh
	$(BIN)/python -m scripts.check_image

soak: reader tesseract  ## Send 500 mixed uploads through the local stack while its workers are killed
	$(BIN)/python -m tests.soak $(ARGS)

# The SAM CLI pins its own boto3 and pydantic, so it cannot share an environment.
.venv-sam/ready: requirements/sam.txt | .venv/ready
	$(PYTHON) -m venv $(@D)
	$(@D)/bin/python -m pip install --quiet --no-deps -r $<
	touch $@
