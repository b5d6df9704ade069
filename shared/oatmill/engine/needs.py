"""The work that each export needs. Work that no requested export needs is not done."""

from collections.abc import Collection

from oatmill.model import ReadSettings
from oatmill.options import Options

# A page's picture adds about 250 kB to the wireframe, so a longer document's wireframe is bare.
MAX_PICTURED_PAGES = 100

_FROM_RECORD = {"oats", "html"}
_FROM_ELEMENTS = {"text", "markdown", "tagged", "document", "chunks", "html"}
_FROM_METADATA = {"metadata", "html"}
_NAME_THE_DOCUMENT = {"metadata", "document", "chunks", "html"}


def settings_for(options: Options, exports: Collection[str]) -> ReadSettings:
    return ReadSettings(
        use_ocr=options.use_ocr,
        force_ocr=options.force_ocr,
        ocr_images=options.ocr_images,
        ocr_language=options.ocr_language,
        strict=options.strict,
        blocks=options.blocks,
        multicolumn=options.multicolumn,
        max_words=options.max_words,
        record=not _FROM_RECORD.isdisjoint(exports),
        elements=not _FROM_ELEMENTS.isdisjoint(exports),
        columns="metadata" in exports,
        count_words=options.max_words is not None or not _FROM_METADATA.isdisjoint(exports),
        image="html" in exports,
    )


def needs_hashes(exports: Collection[str]) -> bool:
    return not _NAME_THE_DOCUMENT.isdisjoint(exports)


def can_serve(read_for: Collection[str], export: str) -> bool:
    """Tell whether reading a document for some exports did all the work that another one needs."""
    if export in read_for or export not in _FROM_ELEMENTS - _FROM_RECORD:
        return export in read_for
    return not _FROM_ELEMENTS.isdisjoint(read_for) and (needs_hashes(read_for) or not needs_hashes([export]))
