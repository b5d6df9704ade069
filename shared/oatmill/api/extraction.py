"""`/extract` and `/extract-with-tags`: a file in, its text out, nothing kept."""

from typing import Any, Literal

from msgspec import UNSET, Struct, UnsetType
from pydantic import TypeAdapter, ValidationError

from oatmill.api.replies import USE_UPLOADS, Refusal, bad_request
from oatmill.api.request import Request, refuse_unknown
from oatmill.errors import InvalidOption, TooLarge, UnsupportedType
from oatmill.export import parse_exports
from oatmill.options import Options, parse_options

# In base64, with the rest of the event, this stays inside Lambda's 6 MB.
MAX_FILE_BYTES = 4_400_000
# Where these routes differ from the library, because the service that they replace does.
DEFAULTS = {"multicolumn": False}
UNSUPPORTED = (
    "Unsupported file type. Allowed types are: "
    ".pdf, .docx, .png, .jpg, .jpeg, .tif, .tiff, .webp, .heic, .heif"
)
_INTERLEAVED = "columns were read straight across, so their lines are interleaved; send multicolumn=true"

_boolean = TypeAdapter(bool).validate_python


class Extraction(Struct):
    text: str
    is_multicolumn: bool
    status: Literal["done", "partial"]
    warnings: list[str]
    exports: dict[str, Any] | UnsetType = UNSET


def extract(request: Request) -> Extraction:
    given, content = _form(request, "export")
    exports = parse_exports(given.pop("export")) if "export" in given else ()
    return _read(request, content, _options(given, "use_ocr"), "text", exports, "multicolumn" in given)


def extract_with_tags(request: Request) -> Extraction:
    given, content = _form(request)
    return _read(
        request, content, _options(given, "use_ocr", "ocr_images"), "tagged", (), "multicolumn" in given
    )


def _form(request: Request, *further: str) -> tuple[dict[str, Any], bytes]:
    given, files = request.form()
    if len(files) != 1:
        raise bad_request(
            f"The request has {len(files) or 'no'} file{'s' * bool(files)}. "
            "Send one as the multipart field 'file', as curl -F file=@report.pdf does."
        )
    if len(files[0]) > MAX_FILE_BYTES:
        raise TooLarge(
            f"The file is larger than this route's limit of {MAX_FILE_BYTES / 1e6} MB.", USE_UPLOADS
        )
    refuse_unknown(given, ["ocr", *further, *Options.model_fields])
    return given, files[0]


def _options(given: dict[str, Any], *set_by_ocr: str) -> Options:
    typed = str(given.pop("ocr", True)).strip().strip("'\"")
    try:
        ocr = _boolean(typed)
    except ValidationError:
        raise InvalidOption(f"Bad value {typed!r} for the option 'ocr'.", "Give true or false.") from None
    return parse_options(DEFAULTS | dict.fromkeys(set_by_ocr, ocr) | given)


def _read(
    request: Request,
    content: bytes,
    options: Options,
    main: str,
    more: tuple[str, ...],
    is_order_chosen: bool,
) -> Extraction:
    from oatmill.engine.workers.pool import warm_up

    # On the first request, the worker loads PDFium while this process loads the engine.
    warm_up()
    from oatmill.api.reading import read
    from oatmill.engine.summary import page_warning

    try:
        metadata, exports, in_columns = read(content, options, {main, *more}, request.deadline, request.stack)
    except UnsupportedType as error:
        raise Refusal(error.http_status, error.code, UNSUPPORTED) from None
    asked = {name: exports[name] for name in more} or UNSET
    mixed = [page_warning(in_columns, _INTERLEAVED)] if in_columns and not is_order_chosen else []
    return Extraction(
        exports[main], metadata.is_multicolumn, metadata.status, metadata.warnings + mixed, asked
    )
