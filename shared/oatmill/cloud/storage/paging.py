"""Queries of the table that go on from page to page."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from mypy_boto3_dynamodb.service_resource import Table


def query(table: "Table", **request: Any) -> Iterator[dict[str, Any]]:
    for page in pages(table, **request):
        yield from page["Items"]


def pages(table: "Table", **request: Any) -> Iterator[Any]:
    while True:
        page = table.query(**request)
        yield page
        if "LastEvaluatedKey" not in page:
            return
        request["ExclusiveStartKey"] = page["LastEvaluatedKey"]
