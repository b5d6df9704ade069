"""Compiles the reader with Zig's C compiler, which pip installs, so that no machine needs one of its own.

Hatchling runs the hook for a wheel or an editable install. As a program, it builds for this machine or for
the platforms that it is given, such as linux-aarch64.
"""

import os
import platform
import subprocess
import sys
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

FOLDER = Path(__file__).resolve().parents[1] / "shared" / "oatmill" / "formats" / "pdf" / "native"
THIS_PLATFORM = f"{sys.platform}-{platform.machine()}"
# For each platform, Zig's name for it and its wheel's tag.
PLATFORMS = {
    "linux-x86_64": ("x86_64-linux-gnu.2.17", "manylinux2014_x86_64"),
    "linux-aarch64": ("aarch64-linux-gnu.2.17", "manylinux2014_aarch64"),
    "darwin-x86_64": ("x86_64-macos.11.0", "macosx_11_0_x86_64"),
    "darwin-arm64": ("aarch64-macos.11.0", "macosx_11_0_arm64"),
}
# Fused multiply-adds would round differently, and so move boxes from one processor to another.
FLAGS = ["-std=c11", "-shared", "-fPIC", "-fvisibility=hidden", "-ffp-contract=off"]
WARNINGS = ["-Wall", "-Wextra", "-Wpedantic", "-Wshadow", "-Werror"]


def sources() -> list[str]:
    return sorted(map(str, FOLDER.glob("*.c")))


def library(name: str) -> Path:
    return FOLDER / f"reader.{name}.so"


def build(name: str) -> Path:
    """Build the library for a platform, unless it is newer than all that goes into it."""
    if name not in PLATFORMS:
        sys.exit(f"Oatmill does not run on {name}. It runs on: {', '.join(PLATFORMS)}.")
    target, inputs = library(name), [*FOLDER.glob("*.[ch]"), Path(__file__)]
    if not target.exists() or target.stat().st_mtime < max(path.stat().st_mtime for path in inputs):
        # A running worker has the old file mapped, so that is replaced and never written over.
        fresh = target.with_suffix(f".{os.getpid()}.so")
        compiler = [sys.executable, "-m", "ziglang", "cc", "-target", _zig_target(name)]
        if subprocess.run([*compiler, "-O2", "-s", *FLAGS, *WARNINGS, *sources(), "-o", fresh]).returncode:
            sys.exit("The compiled reader could not be built.")
        fresh.replace(target)
    return target


def _has_musl() -> bool:
    return sys.platform == "linux" and platform.libc_ver()[0] != "glibc"


def _zig_target(name: str) -> str:
    target = PLATFORMS[name][0]
    return target.replace("gnu.2.17", "musl") if name == THIS_PLATFORM and _has_musl() else target


class BuildHook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        built, tag = build(THIS_PLATFORM), PLATFORMS[THIS_PLATFORM][1]
        if version != "editable":
            build_data["force_include"][str(built)] = built.relative_to(FOLDER.parents[3]).as_posix()
            build_data["pure_python"] = False
            build_data["tag"] = "py3-none-" + (
                tag.replace("manylinux2014", "musllinux_1_2") if _has_musl() else tag
            )


if __name__ == "__main__":
    for wanted in sys.argv[1:] or [THIS_PLATFORM]:
        build(wanted)
