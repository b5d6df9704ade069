#!/bin/sh
# Usage: make-venv.sh PYTHON FOLDER REQUIREMENTS. Makes or updates an environment with this checkout in it.
set -eu
. "$(dirname "$0")/system-packages.sh"
python=$1 folder=$2 requirements=$3

if ! "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))'; then
    echo "Oatmill needs Python 3.11 or later. Name one, as in: make PYTHON=python3.13" >&2
    exit 1
fi
if ! "$python" -c 'import ensurepip' 2>/dev/null && has apt-get; then
    echo "Installing python3-venv from the system's package manager."
    apt_install python3-venv
fi
echo "Setting up $folder from $requirements; this takes a minute the first time."
[ -x "$folder/bin/pip" ] || "$python" -m venv "$folder"
"$folder/bin/python" -m pip install --quiet --no-deps -r "$requirements"
"$folder/bin/python" -m pip install --quiet --no-deps --only-binary :all: -r requirements/tesserocr.txt 2>/dev/null ||
    echo "tesserocr has no wheel for this system, so OCR will run the Tesseract program, which is slower."
"$folder/bin/python" -m pip install --quiet --no-deps --no-build-isolation --editable .
touch "$folder/ready"
