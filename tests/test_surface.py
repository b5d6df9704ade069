"""The public surface is a promise. `python -m tests.test_surface` prints it as it is now."""

import dataclasses
import inspect
from pathlib import Path

import typer
from cfnlint.decode import cfn_yaml

import oatmill
from oatmill.api.routes import ROUTES
from oatmill.cli.app import app
from oatmill.errors import OatmillError
from oatmill.export import EXPORTS
from oatmill.integrations.langchain import OatmillLoader
from oatmill.integrations.llama_index import OatmillReader
from oatmill.model import Cell, Disagreement, Element, Line, Link, PageReport, Properties, Section
from oatmill.model.chunk import LineBox
from oatmill.options import Options

ROOT = Path(__file__).parents[1]
# Not exported by name, but reached through what is.
REACHED = (Cell, Disagreement, Element, Line, LineBox, Link, PageReport, Properties, Section)


def python_names():
    for name in oatmill.__all__:
        yield from described(f"oatmill.{name}", getattr(oatmill, name))
    for kind in (OatmillLoader, OatmillReader):
        yield from described(f"{kind.__module__}.{kind.__name__}", kind)
        yield from described(f"{kind.__module__}.{kind.__name__}", kind.__init__)
    for kind in REACHED:
        yield from described(kind.__name__, kind)


def described(name, value):
    yield name
    if inspect.isclass(value):
        fields = (
            [field.name for field in dataclasses.fields(value)] if dataclasses.is_dataclass(value) else []
        )
        for member in {*vars(value), *fields}:
            if not member.startswith("_"):
                yield from described(f"{name}.{member}", getattr(value, member, None))
    elif inspect.isroutine(value) and callable(value):
        for parameter in inspect.signature(value).parameters.values():
            if parameter.name != "self":
                yield f"{name}({parameter.replace(annotation=parameter.empty)})"


def flags():
    root = typer.main.get_command(app)
    for name, command in {"": root, **root.commands}.items():
        if name:
            yield from (f"oatmill {name} {inner}" for inner in getattr(command, "commands", ()))
        for parameter in command.params:
            yield from (" ".join(filter(None, ("oatmill", name, flag))) for flag in parameter.opts)


def surface():
    template = cfn_yaml.load(ROOT / "template.yaml")
    return {
        *(f"python {name}" for name in python_names()),
        *(f"command {flag}" for flag in flags()),
        *(f"option {name}={field.default}" for name, field in Options.model_fields.items()),
        *(f"export {name} {export.suffix}" for name, export in EXPORTS.items()),
        *(f"error {kind.code}" for kind in OatmillError.__subclasses__()),
        *(f"route {route.method} {route.path}" for route in ROUTES),
        *(f"parameter {name}" for name in template["Parameters"]),
        *(f"output {name}" for name in template["Outputs"]),
    }


def test_surface_is_what_is_promised():
    promised, now = set((ROOT / "tests/fixtures/surface.txt").read_text().splitlines()), surface()
    assert promised - now == set(), "programs rely on these"
    assert now - promised == set(), "if these are meant to be promised, add them to the file"


if __name__ == "__main__":
    print(*sorted(surface()), sep="\n")
