"""The bearer token."""

import hashlib
import hmac

from oatmill.api.replies import Refusal
from oatmill.cloud.storage.clients import Stack
from oatmill.cloud.telemetry import logger


def check_token(authorization: str, stack: Stack) -> None:
    scheme, _, given = authorization.strip().partition(" ")
    if scheme.lower() != "bearer" or not given.strip():
        raise _unauthorized("The request has no token. Send the header 'Authorization: Bearer <token>'.")
    # Digests have one length, so the time taken tells nothing of the token's.
    if not hmac.compare_digest(_digest(given), _digest(_expected(stack))):
        raise _unauthorized("The token is wrong. Use the one in the stack's ApiToken secret.")


def _expected(stack: Stack) -> str:
    try:
        if token := stack.api_token().strip():
            return token
    except Exception:
        logger.exception("The token's secret cannot be read")
    raise Refusal(503, "unavailable", "The API cannot read its token. Check the stack's ApiToken secret.")


def _digest(token: str) -> bytes:
    return hashlib.sha256(token.strip().encode(errors="backslashreplace")).digest()


def _unauthorized(message: str) -> Refusal:
    return Refusal(401, "unauthorized", message, {"WWW-Authenticate": "Bearer"})
