"""How an upload is to be read: the stack's defaults under the upload's own options, and their hashes."""

import json
from collections.abc import Mapping
from dataclasses import dataclass

from oatmill.cloud.metadata import options_in, password_refused
from oatmill.cloud.settings import StackSettings
from oatmill.cloud.storage.keys import digest
from oatmill.export import parse_exports
from oatmill.options import Options, parse_options
from oatmill.version import __version__


@dataclass(frozen=True)
class Recipe:
    options: Options
    exports: tuple[str, ...]
    variant: str  # follows the SHA-256 in the document's id; empty if the upload brought no options
    baseline: str  # covers the build and the stack's defaults
    fingerprint: str  # covers the build and all that is in force


def recipe_for(metadata: Mapping[str, str], settings: StackSettings) -> Recipe:
    """Make one from an object's user metadata. Raises `InvalidOption`."""
    brought = {_name(key): value for key, value in options_in(metadata).items()}
    given = _defaults(settings) | brought
    if "password" in given:
        raise password_refused()
    exports = parse_exports(given.pop("export", settings.default_exports))
    options = parse_options(given)
    in_force = {**options.stored(), "export": exports}
    return Recipe(
        options=options,
        exports=exports,
        variant="-" + _short({name: in_force[name] for name in brought}) if brought else "",
        baseline=baseline_of(settings),
        fingerprint=_short([_build(settings), in_force]),
    )


def baseline_of(settings: StackSettings) -> str:
    return _short([_build(settings), _defaults(settings), settings.default_exports])


def _build(settings: StackSettings) -> list[str]:
    return [__version__, settings.build_id]


def _defaults(settings: StackSettings) -> dict[str, str]:
    pairs = (pair.partition("=") for pair in settings.default_options.split())
    return {_name(key): value for key, _, value in pairs}


def _name(key: str) -> str:
    return key.strip().lower().replace("-", "_")


def _short(value: object) -> str:
    return digest(json.dumps(value, sort_keys=True))[:12]
