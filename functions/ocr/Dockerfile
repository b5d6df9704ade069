# Built from the repository's root. Debian, because Amazon Linux has no Tesseract package.
ARG BASE=python:3.13-slim-bookworm
FROM ${BASE}

# Tesseract's codes, from the stack's OcrLanguages parameter. Debian spells chi_sim as chi-sim.
ARG LANGUAGES=eng+fra+deu
RUN apt-get update \
    && apt-get install --yes --no-install-recommends tesseract-ocr tesseract-ocr-osd \
        $(echo "+${LANGUAGES}" | sed 's/_/-/g; s/+/ tesseract-ocr-/g') \
    && rm -rf /var/lib/apt/lists/*

WORKDIR /var/task
COPY requirements/lambda-ocr.txt /tmp/requirements.txt
RUN python3 -m pip install --no-cache-dir --no-deps --target . --requirement /tmp/requirements.txt \
    && rm /tmp/requirements.txt

# From the stack's OcrModel parameter. `make deploy` puts the model into build/ocr-model, or leaves that empty.
ARG MODEL=ppocr
COPY requirements/lambda-ppocr.txt /tmp/requirements.txt
RUN if [ "${MODEL}" = ppocr ]; then \
        python3 -m pip install --no-cache-dir --no-deps --target . --requirement /tmp/requirements.txt \
        && rm -f rapidocr/models/*.onnx; \
    fi \
    && rm /tmp/requirements.txt
COPY build/ocr-model /opt/ocr-model

COPY shared/oatmill oatmill
COPY functions/ocr/handler.py .
# Lambda's file system is read-only and its user is not root: compile now, and let anyone read.
RUN python3 -m compileall -q oatmill handler.py && chmod -R a+rX oatmill handler.py /opt/ocr-model

ENV PYTHONPATH=/var/task OATMILL_MODEL_DIR=/opt/ocr-model
USER nobody
ENTRYPOINT ["python3", "-m", "awslambdaric"]
CMD ["handler.handler"]
