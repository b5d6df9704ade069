"""Lay out what a format read of a page, and pack it to leave the worker."""

import msgspec
from msgspec.structs import replace

from oatmill.export.blocks import Stems, encode_blocks
from oatmill.model import PackedPage, PageContent, ReadSettings


def pack(content: PageContent, settings: ReadSettings, stems: Stems | None = None) -> PackedPage:
    blocks, elements, has_columns = content.blocks, content.elements, False
    if content.sheet and (settings.elements or settings.layout_unit or settings.columns):
        from oatmill.layout.arrange import arrange

        arranged = arrange(content.sheet, settings.multicolumn, settings.layout_unit, settings.word_boxes)
        blocks = [*arranged.blocks, *blocks] if settings.layout_unit else blocks
        elements, has_columns = [*arranged.elements, *elements], arranged.has_columns
    record, boxed, plain = encode_blocks(content.summary.report.page_number, blocks, stems)
    return PackedPage(
        replace(content.summary, boxed_blocks=boxed, plain_blocks=plain, has_columns=has_columns),
        record,
        msgspec.msgpack.encode(elements) if elements and settings.elements else b"",
        content.image,
        settings.word_boxes,
        _packed_fields(content) if settings.fields else b"",
        msgspec.msgpack.encode(content.text_layer) if content.text_layer else b"",
    )


def _packed_fields(content: PageContent) -> bytes:
    from oatmill.layout.fields import find_fields

    return msgspec.msgpack.encode(find_fields(content.sheet, content.elements))
