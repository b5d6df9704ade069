"""From the gateway's event to a route, and from whatever happens there to a reply."""

from collections.abc import Callable

from aws_lambda_powertools.event_handler import APIGatewayHttpResolver, Response

from oatmill.api.access import check_token
from oatmill.api.replies import Refusal, bare, failure, success
from oatmill.api.request import Request
from oatmill.api.route import Route
from oatmill.api.routes import ROUTES
from oatmill.cloud.storage.clients import SERVICE_ERRORS, Stack
from oatmill.cloud.telemetry import deadline_of, logger
from oatmill.errors import Internal, OatmillError

# Of the function's time: for a cold start, which the gateway counts and Lambda does not, and the reply.
RESERVE_SECONDS = 3


def create_app(stack: Callable[[], Stack]) -> APIGatewayHttpResolver:
    app = APIGatewayHttpResolver()

    def authorize() -> None:
        check_token(app.current_event.headers.get("authorization", ""), stack())

    def add(route: Route) -> None:
        @app.route(route.pattern.pattern, route.method)
        def answer() -> Response[str]:
            logger.append_keys(route=f"{route.method} {route.path}")
            if not route.open:
                authorize()
            match = route.pattern.match(app.current_event.path)
            subject = "".join(match.groups()) if match else ""
            deadline = deadline_of(app.lambda_context) - RESERVE_SECONDS
            data = route.answer(Request(app.current_event, subject, deadline, stack()))
            if isinstance(data, Response):
                return data
            return success(data, route.status) if route.enveloped else bare(data)

    def unrouted(_: Exception) -> Response[str]:
        authorize()
        path = app.current_event.path
        if allowed := ", ".join(route.method for route in ROUTES if route.pattern.fullmatch(path)):
            raise Refusal(405, "method_not_allowed", f"This route takes only {allowed}.", {"Allow": allowed})
        raise Refusal(404, "not_found", "There is no such route. /openapi.json lists them.")

    for route in ROUTES:
        add(route)
    app.not_found(unrouted)
    app.exception_handler(Exception)(_explain)
    return app


def _explain(error: Exception) -> Response[str]:
    if isinstance(error, Refusal | OatmillError):
        return failure(error)
    logger.exception("The request failed")
    if isinstance(error, SERVICE_ERRORS):
        return failure(Refusal(503, "unavailable", "A service behind the API failed. Try again."))
    return failure(Internal("The request failed. The stack's log has the cause."))
