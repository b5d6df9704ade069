"""Every word list and marker pattern that layout uses, once, by language.

A page's language is not known, so each pattern takes the words of all of them.
"""

import re
from typing import NamedTuple

from oatmill.model.marks import BULLETS, CHECK_MARKS


class Language(NamedTuple):
    """Each field holds lower-case words, with spaces between them."""

    table: str = ""  # what a caption calls a table
    figure: str = ""  # and anything else
    note: str = ""  # what begins a note under either
    division: str = ""  # what a numbered part of a document is called
    clause: str = ""  # and what else may stand before the number of a heading
    company: str = ""  # what ends the name of a firm
    field: str = ""  # what else ends a label, besides the words for a number
    street: str = ""  # what a street or a post box is called
    page: str = ""
    number: str = ""  # what ends a label that asks for a number
    out_of: str = ""  # as in "page 2 of 9"
    continued: str = ""  # what says that a table goes on over a page
    carried: str = ""  # what marks a sum that is taken over to the next page
    total: str = ""  # what a table's closing row is called
    conjunction: str = ""
    connective: str = ""  # prepositions and articles, with which no phrase ends
    prefix: str = ""  # first parts of compounds that keep their hyphen
    second_part: str = ""  # and second parts
    beginning: str = ""  # words of their own that begin other words more often than compounds
    ending: str = ""  # and that end them


LANGUAGES = {
    "English": Language(
        table="table tab",
        figure="figure fig chart graph diagram exhibit plate map photo picture image illustration "
        "scheme listing",
        note="source sources note notes",
        division="chapter part section unit appendix annex article",
        clause="item note schedule exhibit clause step",
        company="inc incorporated corp corporation ltd limited llc llp plc subsidiaries",
        field="name date code",
        street="street st road rd avenue ave drive dr lane ln way boulevard blvd parkway pkwy place plaza "
        "court square highway suite floor box",
        page="page pages p.",
        number="no number id",
        out_of="of",
        continued="continued continues continuation cont'd cont’d contd cont.",
        carried="forward c/f b/f",
        total="total totals",
        conjunction="and or",
        connective="of the for in to",
        prefix="self well non quasi half cross anti long high low",
        second_part="based related specific oriented driven level scale term",
        beginning="under over with there where some every",
        ending="able less ship hood ward wards wise thing where ever self",
    ),
    "German": Language(
        table="tabelle",
        figure="abbildung abb",
        note="quelle quellen anmerkung anmerkungen",
        division="kapitel teil abschnitt anhang artikel",
        company="gmbh",
        field="datum",
        street="straße strasse str weg platz allee gasse postfach",
        page="seite",
        number="nr nummer",
        out_of="von",
        continued="fortsetzung fortgesetzt forts.",
        carried="übertrag",
        total="summe gesamt gesamtsumme gesamtbetrag",
        conjunction="und oder bzw",
        connective="der des die für von zur zum mit im",
        beginning="unter über nach",
    ),
    "French": Language(
        table="tableau",
        figure="graphique",
        division="chapitre partie annexe",
        number="n° nº numéro",
        company="sarl",
        field="nom",
        street="rue route chemin allée impasse quai cedex",
        out_of="de sur",
        continued="suite",
        carried="reporter",
        conjunction="et ou",
        connective="de des du la le les pour aux à en",
    ),
    "Spanish": Language(
        table="tabla cuadro",
        figure="figura gráfico grafico",
        note="fuente nota",
        division="capítulo parte sección anexo artículo",
        street="calle avenida paseo",
        page="página",
        number="núm número",
        continued="continúa continuación",
        connective="del los las para por",
    ),
    "Italian": Language(
        table="tabella",
        note="fonte",
        division="capitolo sezione allegato articolo",
        street="viale piazza corso",
        page="pagina",
        out_of="di",
        continued="continua segue",
        carried="riporto riportare",
        total="totale",
        connective="di della delle dei degli",
    ),
    "Portuguese": Language(table="tabela", division="artigo", connective="da das dos"),
    "Dutch": Language(
        table="tabel",
        figure="figuur",
        note="bron",
        division="hoofdstuk",
        out_of="van",
        continued="vervolg",
        total="totaal",
        connective="van voor het",
    ),
    "Swedish": Language(conjunction="och"),
    "Russian": Language(table="таблица", figure="рисунок рис"),
    "Chinese and Japanese": Language(table="表", figure="图 圖 図"),
}
_ALL = Language(*map(" ".join, zip(*LANGUAGES.values(), strict=True)))


def _any_of(words: str) -> str:
    # `re` skips a branch at a glance only if its first letter is outside the part that ignores case.
    branches = [f"[{word[0]}{word[0].upper()}](?i:{re.escape(word[1:])})" for word in words.split()]
    return f"(?:{'|'.join(branches)})"


PAGE_WORDS = frozenset(_ALL.page.split())
CONJUNCTIONS = frozenset(_ALL.conjunction.split())
# A line that ends in one of these goes on in the next.
OPEN_ENDS = CONJUNCTIONS | frozenset(_ALL.connective.split())
PREFIXES, SECOND_PARTS = frozenset(_ALL.prefix.split()), frozenset(_ALL.second_part.split())
BEGINNINGS, ENDINGS = frozenset(_ALL.beginning.split()), frozenset(_ALL.ending.split())
# These English syllables end words and are none.
SUFFIX = re.compile(
    r"[a-z]{0,2}(?:[ts]ions?|ments?)|[b-df-hj-np-tv-z]?(?:ed|ing|ers?|ly|ity|ies|ive|al|ous|ness)"
)

# The shortest line of even a narrow column has some three words. A cell's line is seldom as long as the
# second figure, and a section's first paragraph seldom shorter than the third.
MIN_COLUMN_LINE_LETTERS, MIN_PROSE_LINE_LETTERS, MIN_PARAGRAPH_LETTERS = 18, 25, 60

_BULLET = f"[{BULLETS}{CHECK_MARKS}]"
_COUNT = r"(?:\d{1,3}|[a-zA-Z]|[ivx]{2,5}|[IVX]{2,5})"
_NUMBER = rf"(?:\(?{_COUNT}\)|{_COUNT}\.|\[\d{{1,3}}\])"

LONE_BULLET = re.compile(_BULLET)
BULLET = re.compile(rf"{_BULLET}\s*\S")
# These begin a list item only where a new line was meant: a sentence may wrap before any of them.
WEAK_MARKER = re.compile(
    rf"(?:{_NUMBER}|[-–—*o])\s+\S|\d\d?(?:\.\d\d?)+\.?\s+[A-ZÀ-Þ]"
    r"|\d{1,3}[、．]|[（(][\d一二三四五六七八九十]{1,3}）"
)
# A marker that a tab has parted from its text.
LONE_MARKER = re.compile(rf"{_BULLET}|[*†‡o–—-]|{_NUMBER}|(?:\d{{1,3}}|[A-Z](?=\.))(?:\.\d{{1,2}})*\.?")
# A cell that holds only this opens an item, a footnote or a reference, or numbers a formula.
CELL_MARKER = re.compile(
    r"[^\w\s]{1,3}|o|[(\[]?(?:\d{1,3}(?:\.\d+)*|[A-Za-z]|[ivxIVX]{1,5})[.)\]]{1,2}|\d{1,3}(?:\.\d+)*"
)
SECTION_NUMBER = re.compile(r"((?:\d{1,2}|[A-Z](?=\.)|[IVX]{2,5}(?=\.))(?:\.\d{1,2})*)\.?\s+(?=[^\W\d])")
# A heading's number on a line of its own.
DIVISION = re.compile(rf"{_any_of(_ALL.division)} \w{{1,6}}[.:]?|[IVX]+\.|\d\d?\.")
# The number that opens a heading, and the word before it: "2.1", "Section 3:", "Note 6 —".
NAMED_NUMBER = re.compile(
    rf"({_any_of(f'{_ALL.division} {_ALL.clause}')}) ((?:\d{{1,2}}[A-C]?|[IVX]{{1,5}})(?:\.\d{{1,2}})*)"
    r"(?:\s*[.:–—-]\s*|\s+(?=[^\Wa-z\d]))(?=[^\W\d])"
)
# German joins the word to the street's name. In English, "August" only ends like "St".
_STREET_ENDING = _any_of(LANGUAGES["German"].street)
# A line of a postal address: a street and its number, or a town and its postcode.
POSTAL_LINE = re.compile(
    rf"^\d{{1,5}}[A-Za-z]?,? (?:[A-Z\d][\w.]* ){{0,4}}{_any_of(_ALL.street)}\.?(?:,|$| [\d#]| [NSEW]{{1,2}}$)"
    rf"|^\d{{1,5}},? (?=[a-z]){_any_of(_ALL.street)} "
    rf"|^[A-Z][\w. -]{{0,24}}(?:\b{_any_of(_ALL.street)}|{_STREET_ENDING})\.? \d{{1,5}}[a-z]?$"
    r"|^(?!19|20)\d{3,5} [A-Z][A-Za-z .]+, [A-Z]"
    r"|[A-Za-z],? [A-Z]{2},? \d{5}(?:-\d{4})?$|, [A-Z][A-Za-z ]+,? \d{5}(?:-\d{4})?$"
    r"|^(?:[A-Z]{1,2}[- ])?\d{5} [A-ZÀ-Þ][^\W\d]+$|\b[A-Z]{1,2}\d\d? \d[A-Z]{2}$"
)
NOTE_MARK = re.compile(r"\d{1,3}\.?\s*[^\d\s.,%)]|[*†‡§¹²³⁴-⁹ᵃᵇᶜᵈᵉᶠ]")
PAGE_NUMBER = re.compile(
    rf"(?:{_any_of(_ALL.page)}\s*)?[-–—\[(]?\s*"
    r"(?:(?:[A-Z]{1,2}-)?\d{1,5}|(?=[ivxl])l?x{0,3}(?:i[xv]|v?i{0,3}))"
    rf"\s*[-–—\])]?(?:\s*(?:/|{_any_of(_ALL.out_of)})\s*\d{{1,4}})?"
)
NUMBER_WORD = re.compile(rf"(?:[#№]|\b{_any_of(_ALL.number)})\.?$")
# A label that asks for a name, a date or a number, and its value.
FILLED_FIELD = re.compile(rf"(?:\w+ ){{0,2}}{_any_of(f'{_ALL.field} {_ALL.number}')}\.? ?: \S")
COMPANY_WORDS = frozenset(_ALL.company.split())
# An entry in a table of contents.
LEADER = re.compile(r"(?:[.·…_] ?){4}\s*[\divxlc]{1,5}$")

_LABEL = r"\.?\s*(?:[A-Z]{0,3}[-–.]?\d+(?:[-.–]\d+)*[a-zA-Z]?\b|[IVX]+\b|(?<=\s)[A-Z](?=[.:]))"
# What follows the label tells a caption from a sentence such as "Table 2 shows".
_NO_SENTENCE = r"(?:\s*[.:|–—-](?!\d)|$|\s+[^a-z(\s])"
# A caption, or a sentence that begins like one. Neither is a row of a table.
CAPTION_LABEL = re.compile(_any_of(f"{_ALL.table} {_ALL.figure}") + _LABEL)
CAPTION = re.compile(f"{CAPTION_LABEL.pattern}{_NO_SENTENCE}|(?:TABLE|FIGURE)[.:] ")
TABLE_CAPTION = re.compile(_any_of(_ALL.table) + _LABEL + r"(?![\d.]*,? [a-z])")
CURRENCY_CODE = re.compile(
    r"USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|SEK|NOK|DKK|PLN|(?:US|[ACR])\$|Rs\.?|kr\.?|zł"
)
SOURCE = re.compile(rf"{_any_of(_ALL.note)}\s?:")
# A cell's sentence may wrap before its last word, such as "sources."
TABLE_NOTE = re.compile(rf"(?![a-z]+\.){_any_of(_ALL.note)}\s?[:.]|[*†‡]+ ?[A-Za-z]")

# What programs, commands and data have, and typed prose and a form's values lack.
CODE_SIGN = re.compile(
    r"[{}=\\|]|[;{]$|[^\W\d]\(|\w\[|[a-z]_[a-z]|</?\w+[ >]|->|::|(?:^| )--?[a-z]|^[$>#%]+ |^//|^\"\w+\":"
)
CODE_COMMENT = re.compile(r"#|//|/\*|--")
LONE_ADDRESS = re.compile(r"(?:https?://|www\.|doi:)\S+|[\w.-]+\.[a-z]{2,}/\S*|\S*@\S+\.[a-z]+")

_PAGE, _CONTINUED = _any_of(_ALL.page), rf"(?<!\w){_any_of(_ALL.continued)}(?!\w)"
# The word ends its line, stands in brackets, or points to a page or a table. In a sentence it does none of
# these.
CONTINUED = re.compile(
    rf"{_CONTINUED}(?:\W*$|[)\]]|(?: \w+){{0,3}} (?:{_PAGE}|{_any_of(_ALL.table)}|overleaf)(?: \w+)?\W*$)"
)
CARRIED_SUM = re.compile(rf"(?:\w+ ){{0,3}}{_any_of(_ALL.carried)}(?!\w)\D{{0,20}}\d[^a-z]*")
TOTAL = re.compile(rf"(?i:grand )?{_any_of(_ALL.total)}:?")
# A page's number within a running head.
PAGE_MENTION = re.compile(rf"\b{_PAGE}:? ?\d+|\| ?\d{{1,4}}$|^\d{{1,4}} ?\|")
