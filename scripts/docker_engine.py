"""Finds the Docker engine that the `docker` command uses, and checks that it can build the OCR image."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

from scripts.deployed import NotReady

PLATFORMS = {"x86_64": "linux/amd64", "arm64": "linux/arm64"}


def docker_environment(architecture: str) -> dict[str, str]:
    """Return an environment in which the SAM CLI reaches that engine. Raises `NotReady`."""
    if not shutil.which("docker") or _ask("info") is None:
        raise NotReady(
            "Building the OCR image needs Docker. Install and start it, until `docker info` works."
        )
    builder, platform = _ask("buildx", "inspect"), PLATFORMS[architecture]
    if builder is None:
        raise NotReady(
            "Building the OCR image needs Docker's buildx. Install it, until `docker buildx inspect` works."
        )
    # A builder that has not been started lists none.
    if (listed := re.findall(r"^Platforms:[ \t]*(\S.*)", builder, re.MULTILINE)) and platform not in " ".join(
        listed
    ):
        raise NotReady(
            f"Docker cannot build for {platform} here. Install QEMU's emulators for it "
            "(on Debian: apt-get install qemu-user-static), or choose the other Architecture."
        )
    return _with_context(dict(os.environ))


def _with_context(environment: dict[str, str]) -> dict[str, str]:
    """The SAM CLI knows nothing of contexts, by which Docker Desktop, Colima and others name their socket."""
    if described := _ask("context", "inspect"):
        (context,) = json.loads(described)
        # The default context is made from the very variables that the SAM CLI reads.
        if context["Name"] != "default":
            endpoint = context["Endpoints"]["docker"]
            for name in ("DOCKER_CONTEXT", "DOCKER_CERT_PATH", "DOCKER_TLS_VERIFY"):
                environment.pop(name, None)
            environment["DOCKER_HOST"] = endpoint["Host"]
            if (context.get("TLSMaterial") or {}).get("docker"):
                environment["DOCKER_CERT_PATH"] = str(Path(context["Storage"]["TLSPath"], "docker"))
                environment["DOCKER_TLS_VERIFY"] = "" if endpoint["SkipTLSVerify"] else "1"
    if environment.get("DOCKER_HOST", "").startswith("ssh://"):
        raise NotReady(
            "The SAM CLI cannot reach Docker over SSH. Choose a local engine: docker context use NAME"
        )
    return environment


def _ask(*arguments: str) -> str | None:
    done = subprocess.run(["docker", *arguments], capture_output=True, text=True)
    return None if done.returncode else done.stdout
