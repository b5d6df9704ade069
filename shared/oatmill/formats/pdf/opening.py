"""Open a PDF for the first time: look for damage, repair what can be, and warn of the rest."""

from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

from oatmill.errors import Corrupt, TooManyPages, system_faults_named
from oatmill.formats.pdf.file import PdfFile
from oatmill.formats.pdf.pdfium import raw
from oatmill.formats.pdf.prescan import Findings, prescan
from oatmill.formats.pdf.references import has_reached_table
from oatmill.formats.pdf.xfa import add_xfa_warning
from oatmill.limits import MAX_PAGES
from oatmill.model import DocumentInfo, SourceFile

_CUT_UPDATE = "The file's last update is cut off, so some of the changes in it may be missing."
_WRONG_OFFSETS = "The file was repaired: its cross-reference table is damaged."
_MALFORMED = "The file is damaged: some of its objects are malformed, so text may be missing or wrong."


def open_checked(
    path: Path, passwords: Sequence[str], spare: Path, info: DocumentInfo, for_words: bool
) -> tuple[PdfFile, SourceFile]:
    """Return the file or a repaired copy, and how to open it again. What is amiss goes into `info`."""
    with ExitStack() as closer:
        file = _open_or_repair(path, passwords, spare, info)
        closer.callback(lambda: file.close())
        findings = prescan(path, file.is_encrypted, for_words)
        if (
            not info.warnings
            and not findings.cut_update
            and (mended := _with_bit_restored(file, findings, spare))
        ):
            file = _better_of(file, mended)
            findings = prescan(file.path, file.is_encrypted, for_words)
            info.warnings.append("The file was repaired: one of its bits was flipped.")
        elif not info.warnings and (findings.cut_update or findings.has_wrong_offsets):
            file = _rebuilt(file, spare)
            info.warnings += [] if findings.cut_update else [_WRONG_OFFSETS]
        _warn(findings, info)
        if _may_hide_pages(file, findings) and len(file.structure.pages) > file.page_count:
            file = _recounted(file, spare, info)
        if file.page_count > MAX_PAGES:
            raise TooManyPages(f"The PDF has {file.page_count:,} pages; the limit is {MAX_PAGES:,}.")
        source = SourceFile(
            "pdf",
            str(file.path),
            file.password,
            file.structure.user_units() if findings.may_set_user_unit else {},
            bool(info.warnings) or findings.may_have_lost_content,
            findings.may_have_tracked_spaces,
            has_layered_forms=findings.has_layered_forms,
        )
        _add_unread_parts(file, findings, info)
        closer.pop_all()
    return file, source


def _add_unread_parts(file: PdfFile, findings: Findings, info: DocumentInfo) -> None:
    """Tell of what the file holds besides its pages."""
    add_xfa_warning(info, file)
    if findings.may_embed_files or file.is_encrypted or raw.FPDFDoc_GetAttachmentCount(file.pointer) > 0:
        from oatmill.formats.pdf.embedded_files import add_embedded_files

        add_embedded_files(info, file.structure)


def _open_or_repair(path: Path, passwords: Sequence[str], spare: Path, info: DocumentInfo) -> PdfFile:
    try:
        file = PdfFile(path, passwords)
        if file.page_count > 0:
            if file.was_rebuilt:
                info.warnings.append(_WRONG_OFFSETS)
            return file
        file.close()
    except Corrupt:
        pass
    from oatmill.formats.pdf.repair import repair

    with system_faults_named():
        file, warning, info.incomplete = repair(path, spare, passwords)
    info.warnings.append(warning)
    if info.incomplete:
        info.warnings.append("Pages may have been lost to the damage, so page numbers may be off.")
    return file


def _may_hide_pages(file: PdfFile, findings: Findings) -> bool:
    """Tell whether the tree may have more pages than it says. The prescan cannot read an encrypted one."""
    return findings.listed_pages != file.page_count or file.is_encrypted


def _warn(findings: Findings, info: DocumentInfo) -> None:
    if findings.cut_update:
        info.warnings.append(_CUT_UPDATE)
        info.incomplete |= not has_reached_table(findings.cut_update)
    is_malformed = findings.malformed or findings.has_strayed_reference
    if findings.has_broken_index or (is_malformed and not info.warnings):
        info.warnings.append(_MALFORMED)
    if findings.has_broken_font:
        info.warnings.append("The file is damaged: one of its fonts is broken, so letters may be missing.")


def _with_bit_restored(file: PdfFile, findings: Findings, spare: Path) -> PdfFile | None:
    if not findings.may_have_lost_content:
        return None
    from oatmill.formats.pdf.bit_rot import restore_bit
    from oatmill.formats.pdf.repair import open_copy

    return open_copy(spare, file.password) if restore_bit(file.path, findings, spare) else None


def _rebuilt(file: PdfFile, spare: Path) -> PdfFile:
    from oatmill.formats.pdf.repair import without_cross_references

    return _better_of(file, without_cross_references(file, spare))


def _recounted(file: PdfFile, spare: Path, info: DocumentInfo) -> PdfFile:
    from oatmill.formats.pdf.repair import with_pages_counted

    stated, found = file.page_count, len(file.structure.pages)
    file = _better_of(file, with_pages_counted(file, spare.with_name("recounted.pdf")))
    is_whole = file.page_count == found
    info.incomplete |= not is_whole
    state = "was repaired" if is_whole else "is damaged"
    info.warnings.append(f"The file {state}: it has {found:,} pages, and gives their number as {stated:,}.")
    return file


def _better_of(file: PdfFile, copy: PdfFile | None) -> PdfFile:
    """Return the repaired copy unless it lost pages, and close the other."""
    if copy is None:
        return file
    kept, dropped = (copy, file) if copy.page_count >= file.page_count else (file, copy)
    dropped.close()
    return kept
