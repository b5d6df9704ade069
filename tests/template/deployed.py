"""The template as CloudFormation would deploy it: transformed by SAM, with its conditions decided."""

import json
import re
from functools import cache
from unittest.mock import patch

import boto3
from samtranslator.parser.parser import Parser
from samtranslator.translator.translator import Translator

from oatmill.local.deploy import load_template

PSEUDO = {
    "AWS::Partition": "aws",
    "AWS::Region": "us-east-1",
    "AWS::AccountId": "1",
    "AWS::StackName": "mill",
}
ABSENT = object()


@cache
def _transformed():
    """SAM leaves every parameter to CloudFormation here, so one transform serves all their values."""
    template = load_template()
    for resource in template["Resources"].values():
        properties = resource.get("Properties", {})
        for name in {"CodeUri", "ContentUri", "DefinitionUri"} & properties.keys():
            properties[name] = "s3://code/key"
        if properties.get("PackageType") == "Image":
            properties["ImageUri"] = "image"
    with patch.dict("os.environ", AWS_DEFAULT_REGION="us-east-1"):
        translator = Translator({}, Parser(), boto_session=boto3.Session())
        return json.loads(json.dumps(translator.translate(template, {})))


class Deployed:
    """A reference to a resource becomes its logical id, and one to an attribute "Id.Attribute"."""

    def __init__(self, **parameters):
        self.template = _transformed()
        defaults = {name: item["Default"] for name, item in self.template["Parameters"].items()}
        assert parameters.keys() <= defaults.keys()
        self._values = PSEUDO | {name: str(value) for name, value in (defaults | parameters).items()}
        self.resources, self.outputs = (self._present(section) for section in ("Resources", "Outputs"))

    def __getitem__(self, name):
        return self.resources[name].get("Properties", {})

    def all(self, kind):
        """The properties of each resource of a type, by its logical id. There must be some."""
        found = {name: self[name] for name, item in self.resources.items() if item["Type"] == f"AWS::{kind}"}
        assert found
        return found

    def rights(self, role):
        """Every pair of action and resource that a role is allowed.

        It may have none of AWS's own policies.
        """
        policies = [
            *self[role].get("Policies", []),
            *(self[name] for name in self[role].get("ManagedPolicyArns", [])),
        ]
        return {
            (action, resource)
            for policy in policies
            for statement in policy["PolicyDocument"]["Statement"]
            for action in _listed(statement["Action"])
            for resource in _listed(statement["Resource"])
        }

    def broken_rules(self):
        return [
            name
            for name, rule in self.template["Rules"].items()
            if not all(self.resolve(item["Assert"]) for item in rule["Assertions"])
        ]

    def _present(self, section):
        return {
            name: self.resolve(item)
            for name, item in self.template[section].items()
            if "Condition" not in item or self._holds(item["Condition"])
        }

    def _holds(self, condition):
        return self.resolve(self.template["Conditions"][condition])

    def resolve(self, node):
        match node:
            case {"Ref": "AWS::NoValue"}:
                return ABSENT
            case {"Ref": name}:
                return self._values.get(name, name)
            case {"Fn::GetAtt": path}:
                return ".".join(path)
            case {"Fn::If": [condition, yes, no]}:
                return self.resolve(yes if self._holds(condition) else no)
            case {"Fn::Equals": [one, other]}:
                return self.resolve(one) == self.resolve(other)
            case {"Fn::Not": [term]}:
                return not self.resolve(term)
            case {"Fn::And": terms}:
                return all(self.resolve(terms))
            case {"Fn::Or": terms}:
                return any(self.resolve(terms))
            case {"Fn::Split": [separator, text]}:
                return self.resolve(text).split(separator)
            case {"Fn::Sub": str(text)}:
                return self.resolve({"Fn::Sub": [text, {}]})
            case {"Fn::Sub": [text, given]}:
                values = self._values | self.resolve(given)
                return re.sub(r"\$\{(.+?)}", lambda name: values.get(name[1], name[1]), text)
            case dict():
                return {
                    key: value for key, item in node.items() if (value := self.resolve(item)) is not ABSENT
                }
            case list():
                return [value for item in node if (value := self.resolve(item)) is not ABSENT]
        return node


def _listed(value):
    return value if isinstance(value, list) else [value]
