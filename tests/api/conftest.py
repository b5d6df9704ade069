import json

import pytest
from aws_lambda_powertools.utilities.parameters import clear_caches

from oatmill.api.app import create_app
from tests.api.events import context_with, event_for
from tests.cloud.world import TOKEN, wait, world

__all__ = ["wait", "world"]


@pytest.fixture
def call(world):
    """The API on moto. Gives the status and the decoded body."""
    clear_caches()
    app = create_app(lambda: world.stack)

    def call(method, path, token=TOKEN, seconds=29, **request):
        reply = app.resolve(event_for(method, path, token, **request), context_with(seconds))
        return reply["statusCode"], json.loads(reply["body"])

    return call
