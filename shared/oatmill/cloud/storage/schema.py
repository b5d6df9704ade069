"""Where things are in the DynamoDB table, and the writing that all of them share.

pk              sk                  item
document#<id>   document            `Document`, or a mark while it is being erased
document#<id>   upload#<hash>       a key that holds the document, or once did
document#<id>   revision#<name>     when a revision was superseded
erased#<hash>   attempts            how many an erased document had, by the SHA-256 of its id, for a while
sha256#<hash>   <id>                a reading of these bytes with options of its own
upload#<hash>   upload              `Upload`, by the SHA-256 of its key
upload#<hash>   erased              `ErasedUpload`
uploads#<list>  <time>#<hash>       an entry in one of the `lists`
sweep           bookmark            `Bookmark`
sink#<name>#..  turn                whose turn it is to deliver a file to a sink; see `sinks.turns`
sinks           secret              signs for the webhooks whose address has no secret
"""

from collections.abc import Iterator
from contextlib import contextmanager

from botocore.exceptions import ClientError

from oatmill.cloud.storage.keys import digest

BOOKMARK_KEY = {"pk": "sweep", "sk": "bookmark"}


def link_key(id: str, key: str) -> dict[str, str]:
    return {"pk": document_key(id)["pk"], "sk": upload_key(key)["pk"]}


def attempts_key(id: str) -> dict[str, str]:
    return {"pk": f"erased#{digest(id)}", "sk": "attempts"}


def erased_key(key: str) -> dict[str, str]:
    return {**upload_key(key), "sk": "erased"}


def variant_key(id: str) -> dict[str, str]:
    return {"pk": f"sha256#{id.partition('-')[0]}", "sk": id}


def revision_key(id: str, revision: str) -> dict[str, str]:
    return {"pk": document_key(id)["pk"], "sk": f"revision#{revision}"}


def document_key(id: str) -> dict[str, str]:
    return {"pk": f"document#{id}", "sk": "document"}


def upload_key(key: str) -> dict[str, str]:
    return {"pk": f"upload#{digest(key)}", "sk": "upload"}


@contextmanager
def unless_overtaken() -> Iterator[None]:
    try:
        yield
    except ClientError as error:
        if error.response["Error"]["Code"] != "ConditionalCheckFailedException":
            raise
