# `sam build` works in a copy that cannot see shared/, so the layer is staged here first.
LAYER := layers/staged/python

.PHONY: layer
layer: .venv/ready  ## Stage the Lambda layer: the package and its pinned wheels
	rm -rf layers/staged
	$(BIN)/python -m pip install --quiet --no-deps --no-compile --only-binary :all: --python-version 3.13 \
		--platform manylinux_2_34_x86_64 --platform manylinux_2_28_x86_64 \
		--platform manylinux_2_27_x86_64 --platform manylinux_2_26_x86_64 --platform manylinux2014_x86_64 \
		--target $(LAYER) --requirement requirements/lambda.txt
	@# The OCR image copies these from the checkout too, so the machine that deploys may be of any kind.
	$(BIN)/python -m scripts.build_native linux-x86_64 linux-aarch64
	cp -R shared/oatmill $(LAYER)/oatmill
	rm -rf $(LAYER)/bin $(LAYER)/oatmill/cli $(LAYER)/oatmill/local $(LAYER)/oatmill/formats/pdf/native/*darwin*
	find $(LAYER) -name __pycache__ -prune -exec rm -rf {} +
	@# Lambda cannot write beside the code, so without these every cold start would compile it again.
	python=$$($(BIN)/python -m scripts.lambda_python) && \
		"$$python" -m compileall -q --invalidation-mode unchecked-hash -s layers/staged -p /opt $(LAYER)
