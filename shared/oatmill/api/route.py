"""A route says all about itself: the app answers it, and `openapi` describes it."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from oatmill.api.request import Request

Schemas = Mapping[str, Mapping[str, Any]]


@dataclass(frozen=True)
class Route:
    method: str
    path: str
    answer: Callable[[Request], object]  # its return annotation is the reply's schema
    summary: str
    open: bool = False
    enveloped: bool = True
    status: int = 200
    errors: tuple[int, ...] = ()  # besides those that any route may give
    parameters: Schemas = field(default_factory=dict)  # in the query, or the body if there is one
    body: Schemas = field(default_factory=dict)  # what only the body gives, and must
    patterned: Schemas = field(default_factory=dict)  # what the body may give, by a pattern of its name

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        rule = self.path.rstrip("/").replace(".", r"\.")
        return re.compile(rule.replace("{id}", "([^/]+)").replace("{key}", r"([\s\S]+)") + "/?")
