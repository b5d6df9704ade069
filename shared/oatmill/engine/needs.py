"""Turn the options, and what the exports need, into the work to do on a document."""

from oatmill.export.interface import Need
from oatmill.formats.interface import Detail
from oatmill.model import ReadSettings
from oatmill.options import Options

_DETAILS = {
    Detail.OUTLINE: Need.ELEMENTS,
    Detail.PROPERTIES: Need.PROPERTIES,
    Detail.THUMBNAIL: Need.THUMBNAIL,
}


def settings_for(options: Options, needs: Need) -> ReadSettings:
    return ReadSettings(
        use_ocr=options.use_ocr,
        force_ocr=options.force_ocr,
        ocr_images=options.ocr_images,
        ocr_language=options.ocr_language,
        chooses_language=not options.names_language,
        ocr_engine=options.ocr_engine,
        hidden_text=options.hidden_text,
        comments=options.comments,
        verify=options.verify,
        strict=options.strict,
        blocks=options.blocks,
        multicolumn=options.multicolumn,
        max_words=options.max_words,
        record=Need.BLOCKS in needs,
        elements=Need.ELEMENTS in needs,
        word_boxes=Need.WORD_BOXES in needs,
        fields=Need.FIELDS in needs,
        columns=Need.COLUMNS in needs,
        count_words=options.max_words is not None or Need.PROPERTIES in needs,
        notes_pictures=Need.PROPERTIES in needs,
        image=Need.PAGE_IMAGES in needs,
        text_layer=Need.TEXT_LAYER in needs,
    )


def details_for(needs: Need) -> tuple[Detail, ...]:
    return tuple(detail for detail, need in _DETAILS.items() if need in needs)
