"""Documents at http and https addresses. A signature in an address is sent, and never shown or kept."""

import base64
import http.client
import re
import time
import urllib.error
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit, urlunsplit

from tenacity import RetryCallState, Retrying, retry_if_result, stop_after_attempt, wait_exponential

from oatmill.errors import OatmillError, SourceMissing, Timeout
from oatmill.library.copies import fill, scratch_file
from oatmill.limits import check_size
from oatmill.version import __version__

SILENCE_SECONDS = 30.0
DOWNLOAD_SECONDS = 900.0
TRIES, FIRST_PAUSE_SECONDS, PAUSE_GROWTH = 4, 0.5, 3.5
_PASSING_STATUSES = {408, 429, 500, 502, 503, 504}

_SECRET = re.compile(r"sig|.*(signature|token|secret|password|credential)|(api[-_]?)?key|auth", re.IGNORECASE)
# What goes with a signature in links from S3, CloudFront, Google Cloud Storage and Azure Blob Storage.
_SIGNING = re.compile(
    r"x-(amz|goog)-.*|awsaccesskeyid|googleaccessid|expires|policy|key-pair-id|response-.*|rsc[cdelt]"
    r"|s(v|s|rt|p|e|t|pr|r|i|ip|es|dd|cid|[au]oid|k(oid|tid|t|e|s|v))",
    re.IGNORECASE,
)


def public_address(url: str) -> str:
    """Return an address without its user, password, signature or fragment."""
    scheme, _, rest = url.partition("#")[0].partition("://")
    place, _, query = rest.partition("?")
    host, slash, path = place.partition("/")
    fields = [(field.partition("=")[0].removeprefix("amp;"), field) for field in query.split("&") if field]
    is_signed = any(_SECRET.fullmatch(key) for key, _ in fields)
    kept = [f for key, f in fields if not (is_signed and (_SECRET.fullmatch(key) or _SIGNING.fullmatch(key)))]
    return f"{scheme}://{host.rpartition('@')[2]}{slash}{path}" + "?" * bool(kept) + "&".join(kept)


def file_name(url: str) -> str:
    return unquote(public_address(url).partition("?")[0].rstrip("/").rpartition("/")[2]).replace("/", "_")


@contextmanager
def downloaded(url: str) -> Iterator[Path]:
    with scratch_file() as path:
        Retrying(
            retry=retry_if_result(bool),
            stop=stop_after_attempt(TRIES),
            wait=wait_exponential(FIRST_PAUSE_SECONDS, exp_base=PAUSE_GROWTH),
            retry_error_callback=_raise_last_failure,
        )(_try_download, url, path)
        yield path


def _raise_last_failure(state: RetryCallState) -> None:
    assert state.outcome
    raise state.outcome.result()


def _try_download(url: str, path: Path) -> OatmillError | None:
    """Return a failure that is worth another try, and raise any other. Neither quotes the address."""
    try:
        with _opener().open(_request(url), timeout=SILENCE_SECONDS) as reply:
            check_size(reply.length or 0)
            fill(path, reply.read1, time.monotonic() + DOWNLOAD_SECONDS)
            return SourceMissing("The download was cut off.", "Try again.") if reply.length else None
    except urllib.error.HTTPError as error:
        error.close()
        remedy = "A signed link may have expired: ask for a new one." if error.code in (401, 403) else None
        failure = SourceMissing(f"The server answered with HTTP status {error.code}.", remedy)
        if error.code in _PASSING_STATUSES:
            return failure
        raise failure from None
    except (ValueError, http.client.InvalidURL):
        raise SourceMissing("The address is not a valid URL.") from None
    except (OSError, http.client.HTTPException) as error:
        cause = getattr(error, "reason", error)
        if isinstance(cause, TimeoutError):
            return Timeout(f"The server was silent for {SILENCE_SECONDS:g} seconds.", "Try again later.")
        return SourceMissing(
            f"The download failed: {getattr(cause, 'strerror', None) or type(cause).__name__}."
        )


def _request(url: str) -> urllib.request.Request:
    parts = urlsplit(url)
    # Spaces and accents as people paste them; what is encoded already stays so, or a signature would break.
    path, query = (quote(text, safe="%/:@!$&'()*+,;=?[]") for text in (parts.path, parts.query))
    address = urlunsplit((parts.scheme, parts.netloc.rpartition("@")[2], path, query, ""))
    request = urllib.request.Request(address, headers={"User-Agent": f"oatmill/{__version__}"})
    if parts.username is not None:
        login = base64.b64encode(unquote(f"{parts.username}:{parts.password or ''}").encode()).decode()
        request.add_unredirected_header("Authorization", f"Basic {login}")
    return request


def _opener() -> urllib.request.OpenerDirector:
    """Return an opener that speaks HTTP alone, wherever a redirect points."""
    opener, request = urllib.request.OpenerDirector(), urllib.request
    for handler in (
        request.ProxyHandler,
        request.UnknownHandler,
        request.HTTPHandler,
        request.HTTPSHandler,
        request.HTTPDefaultErrorHandler,
        request.HTTPRedirectHandler,
        request.HTTPErrorProcessor,
    ):
        opener.add_handler(handler())
    return opener
