"""Having a document read again, by the path that uploads take."""

from uuid import uuid4

from oatmill.cloud.storage.clients import Stack
from oatmill.cloud.storage.uploads import source_of


def request_again(id: str, stack: Stack) -> bool:
    """Queue a key that still holds the document, and say whether there was one."""
    if notice := source_of(id, stack):
        stack.enqueue(notice.model_copy(update={"again": uuid4().hex}))
    return notice is not None
