"""The stack's own secret, which signs for a webhook whose address has none."""

import secrets
from base64 import b64encode
from typing import TYPE_CHECKING

from boto3.dynamodb.conditions import Attr

from oatmill.cloud.storage.items import FORMAT_VERSION
from oatmill.cloud.storage.schema import unless_overtaken

if TYPE_CHECKING:
    from mypy_boto3_dynamodb.service_resource import Table as DynamoTable

# Standard Webhooks asks for 24 to 64.
SECRET_BYTES = 32
_KEY = {"pk": "sinks", "sk": "secret"}


def stack_secret(table: "DynamoTable") -> str:
    """Return the secret, which whoever first asks for it makes."""
    while not (item := table.get_item(Key=_KEY, ConsistentRead=True).get("Item")):
        secret = f"whsec_{b64encode(secrets.token_bytes(SECRET_BYTES)).decode()}"
        with unless_overtaken():
            table.put_item(
                Item={**_KEY, "secret": secret, "format_version": FORMAT_VERSION},
                ConditionExpression=Attr("pk").not_exists(),
            )
    return str(item["secret"])
