"""How an upload is to be read: the stack's defaults under the upload's own options, and their hashes."""

import json
from collections.abc import Mapping
from dataclasses import dataclass

from oatmill.cloud.settings import StackSettings
from oatmill.cloud.storage.keys import digest
from oatmill.errors import InvalidOption
from oatmill.export import parse_exports
from oatmill.options import Options, parse_options
from oatmill.version import __version__

PREFIX = "oatmill-"


@dataclass(frozen=True)
class Recipe:
    options: Options
    exports: tuple[str, ...]
    variant: str  # follows the SHA-256 in the document's id; empty if the upload brought no options
    baseline: str  # covers the build and the stack's defaults
    fingerprint: str  # covers the build and all that is in force


def recipe_for(metadata: Mapping[str, str], settings: StackSettings) -> Recipe:
    """Make one from an object's user metadata. Raises `InvalidOption`."""
    brought = {
        _name(key[len(PREFIX) :]): value for key, value in metadata.items() if key.lower().startswith(PREFIX)
    }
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


def as_metadata(options: Options, exports: tuple[str, ...]) -> dict[str, str]:
    """Return the user metadata that asks for these exports, if any, and for the options that were given."""
    if options.password is not None:
        raise password_refused()
    given = {name: value for name, value in options.stored().items() if name in options.model_fields_set}
    fields = {**given, "export": ",".join(exports)} if exports else given
    return {PREFIX + name.replace("_", "-"): str(value) for name, value in fields.items()}


def password_refused() -> InvalidOption:
    return InvalidOption(
        "An upload cannot bring a password, because it would be stored with the file.",
        "Add the password to the stack's Passwords secret instead.",
    )


def _build(settings: StackSettings) -> list[str]:
    return [__version__, settings.build_id]


def _defaults(settings: StackSettings) -> dict[str, str]:
    pairs = (pair.partition("=") for pair in settings.default_options.split())
    return {_name(key): value for key, _, value in pairs}


def _name(key: str) -> str:
    return key.strip().lower().replace("-", "_")


def _short(value: object) -> str:
    return digest(json.dumps(value, sort_keys=True))[:12]
