"""Every way a document can fail: a code for programs, a message and a remedy for people.

Messages hold no name or path, so a failure reads the same wherever the document came from.
"""

import errno
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any, ClassVar

from oatmill.model.report import Reason

# Ends the sentence "The file is not ...".
READABLE = "a PDF or DOCX, or a PNG, JPEG, TIFF, WebP or HEIC picture"


class OatmillError(Exception):
    """Base of all failures that Oatmill names."""

    code: ClassVar[str] = "internal"
    http_status: ClassVar[int] = 500
    passing: ClassVar[bool] = False  # whether the same input may succeed on a later try
    remedy: str = "Try again. If it keeps failing, report it with the file attached."

    def __init__(self, message: str, remedy: str | None = None) -> None:
        super().__init__(message)
        self.message = message
        if remedy is not None:
            self.remedy = remedy

    def __str__(self) -> str:
        return f"{self.message} {self.remedy}"

    def as_dict(self) -> dict[str, str]:
        return {"code": self.code, "message": self.message, "remedy": self.remedy}


class EmptyFile(OatmillError):
    code = "empty_file"
    http_status = 400
    remedy = "Check that the file was saved or downloaded in full."


class UnsupportedType(OatmillError):
    code = "unsupported_type"
    http_status = 415
    remedy = "Convert the file to PDF or DOCX, or a picture to PNG or JPEG."


class Corrupt(OatmillError):
    code = "corrupt"
    http_status = 422
    remedy = "Download or export the document again."


class PasswordRequired(OatmillError):
    code = "password_required"
    http_status = 422
    remedy = "Pass the document's password with the 'password' option, or add it to the stack's passwords."


class WrongPassword(OatmillError):
    code = "wrong_password"
    http_status = 422
    remedy = "Check the 'password' option."


class InvalidPageSize(OatmillError):
    code = "invalid_page_size"
    http_status = 422
    remedy = "Turn the 'strict' option off to read the page with its boxes clamped."


class InvalidOption(OatmillError, ValueError):
    code = "invalid_option"
    http_status = 400
    remedy = "'oatmill extract --help' lists the options and exports."


class TooLarge(OatmillError):
    code = "too_large"
    http_status = 413
    remedy = "Split the document into smaller files."


class TooManyPages(OatmillError):
    code = "too_many_pages"
    http_status = 413
    remedy = "Split the document into smaller files."


class Timeout(OatmillError):
    code = "timeout"
    http_status = 504
    passing = True
    remedy = "Try again, or split the document into smaller files."


class OcrUnavailable(OatmillError):
    code = "ocr_unavailable"
    http_status = 503
    remedy = "Install Tesseract, or set use_ocr=false to read only native text."


class SourceMissing(OatmillError):
    code = "source_missing"
    http_status = 404
    remedy = "Check the path or address, and that you may read it."


class Internal(OatmillError):
    passing = True


class Unreadable(Exception):
    """One page cannot be read. The reason goes into its report, and the document goes on."""

    def __init__(self, reason: Reason, place: str = "") -> None:
        """`place` says where in the code an internal error was raised."""
        super().__init__(reason, place)
        self.reason, self.place = reason, place

    def __str__(self) -> str:
        return f"{self.reason} ({self.place})" if self.place else self.reason


def error_from(fields: Mapping[str, Any]) -> OatmillError:
    """Do the reverse of `as_dict`. A code that this version does not know becomes `internal`."""
    kinds = {kind.code: kind for kind in OatmillError.__subclasses__()}
    return kinds.get(fields["code"], Internal)(fields["message"], fields.get("remedy"))


@contextmanager
def system_faults_named() -> Iterator[None]:
    """Turn an `OSError` into a named failure. Most come from a temporary folder that is full."""
    try:
        yield
    except OSError as error:
        # `tempfile` passes over a folder that it cannot write to, and says this if none is left.
        if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG) or "temporary directory" in str(error):
            raise Internal(
                "The temporary folder is full.", "Free some space there, or set TMPDIR to another folder."
            ) from error
        raise Internal(f"Oatmill failed: {error.strerror or type(error).__name__}.") from error
