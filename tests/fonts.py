"""PDFs whose fonts claim, through their ToUnicode maps, characters other than those they draw."""

from tests.pdfs import content_pdf, show_lines

_CODES = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"


def to_unicode(pdf, claims):
    pairs = [f"<{ord(drawn):02x}> <{said.encode('utf-16-be').hex()}>" for drawn, said in claims.items()]
    cmap = (
        "/CIDInit /ProcSet findresource begin 12 dict begin begincmap\n"
        "1 begincodespacerange <00> <ff> endcodespacerange\n"
        f"{len(pairs)} beginbfchar\n" + "\n".join(pairs) + "\nendbfchar endcmap end end"
    )
    return pdf.make_stream(cmap.encode())


def remapped_pdf(lines, claims, draw=show_lines):
    """Draws `lines`, and says that each character in `claims` is the one it maps to."""

    def edit(pdf):
        pdf.pages[0].Resources.Font.F.ToUnicode = to_unicode(pdf, claims)

    return content_pdf(draw(lines), edit=edit)


def mapped_pdf(lines, draw=show_lines):
    """Text in any script, stored left to right, and drawn with Latin stand-ins."""
    characters = sorted(set("".join(lines)) - {" "})
    codes = dict(zip(characters, _CODES, strict=False))
    drawn = [line.translate(str.maketrans(codes)) for line in lines]
    return remapped_pdf(drawn, {code: character for character, code in codes.items()}, draw)
