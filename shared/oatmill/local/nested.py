"""Reads a template and its nested stacks as one, in which every resource keeps its logical id."""

import json
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from samtranslator.yaml_helper import yaml_parse

Node = dict[str, Any]


def load_flat(path: Path) -> Node:
    """Put each nested stack's resources in its place, and its outputs' values where they are used."""
    template = _load(path)
    resources = template["Resources"]
    outputs: Node = {}
    for name, resource in list(resources.items()):
        if resource["Type"] == "AWS::CloudFormation::Stack":
            given = resources.pop(name)["Properties"]
            nested = _load(path.parent / given["TemplateURL"])
            nested = _rewrite(nested, partial(_with_arguments, given["Parameters"]))
            _add(nested["Resources"], resources)
            _add(nested.get("Conditions", {}), template["Conditions"])
            outputs |= {f"{name}.Outputs.{key}": item["Value"] for key, item in nested["Outputs"].items()}
    return _rewrite(template, lambda node: outputs.get(".".join(node.get("Fn::GetAtt", ())), node))


def _load(path: Path) -> Node:
    template: Node = yaml_parse(path.read_text(encoding="utf-8"))
    return template


def _rewrite(template: Node, change: Callable[[Node], Any]) -> Node:
    rewritten: Node = json.loads(json.dumps(template), object_hook=change)
    return rewritten


def _with_arguments(arguments: Mapping[str, Any], node: Node) -> Any:
    if text := node.get("Fn::Sub"):
        used = {name: value for name, value in arguments.items() if f"${{{name}}}" in text}
        return {"Fn::Sub": [text, used]} if used else node
    return arguments.get(node.get("Ref", ""), node)


def _add(entries: Node, section: Node) -> None:
    for name, entry in entries.items():
        if section.setdefault(name, entry) != entry:
            raise ValueError(f"Two templates give {name} different meanings. Rename one.")
