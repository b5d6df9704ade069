#!/bin/sh
# Installs the programs without which some tests skip. Where there is no apt, those tests go on skipping.
set -eu
. "$(dirname "$0")/system-packages.sh"

missing=""
has chromium || missing="$missing chromium"
has pdfinfo || missing="$missing poppler-utils"
[ -e "$(gcc -print-file-name=libasan.so 2>/dev/null)" ] || missing="$missing gcc"
[ -e /usr/include/stdlib.h ] || missing="$missing libc6-dev"
has curl || missing="$missing curl"
ls /usr/lib/postgresql/*/bin/initdb >/dev/null 2>&1 || has initdb || missing="$missing postgresql"
has npm || missing="$missing npm"
if [ -n "$missing" ] && has apt-get; then
    echo "Installing$missing from the system's package manager."
    # shellcheck disable=SC2086
    apt_install $missing
fi
if has npm && ! has azurite-blob && [ ! -x .tools/node_modules/.bin/azurite-blob ]; then
    echo "Installing Azurite into .tools."
    npm install --prefix .tools --silent --no-audit --no-fund --ignore-scripts azurite@3.35.0
fi
