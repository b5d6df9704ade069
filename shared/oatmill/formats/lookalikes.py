"""Name the files that are often sent in place of a document."""

_OTHER_KINDS = {
    b"GIF8": "a GIF image",
    b"{\\rtf": "an RTF document",
    b"%!PS": "PostScript",
    b"\x1f\x8b": "a gzip archive",
}


def other_kind(head: bytes) -> str | None:
    return next((kind for magic, kind in _OTHER_KINDS.items() if head.startswith(magic)), None)


def is_web_page(head: bytes) -> bool:
    return head.lstrip(b"\xef\xbb\xbf \t\r\n")[:9].lower().startswith((b"<!doctype", b"<html"))
