/* A page's characters: their codes, their boxes, and what Unicode says of them. */
#include "reader.h"

enum { LAST_CODE = 0x10FFFF, REPLACEMENT = 0xFFFD, HYPHEN_CODE = 2 };

/* Python is asked about each character once, which keeps Unicode's tables out of the reader. */
unsigned char traits[LAST_CODE + 1];
static unsigned (*ask_traits)(Code);

EXPORT void bind_traits(unsigned (*ask)(Code)) { ask_traits = ask; }

unsigned learn_traits(Code code) { return traits[code] = (unsigned char)(ask_traits(code) | KNOWN); }

/* Returns the size of a character's type, in user coordinates. */
double em_at(const Page *page, int index) {
    FS_MATRIX m = {0};
    FPDFText_GetMatrix(page->text_page, index, &m);
    return fabs(FPDFText_GetFontSize(page->text_page, index)) * hypot(m.c, m.d);
}

/* Returns a box as wide as the character's advance and as high as its font, in user coordinates. */
Rect loose_box(const Page *page, int index) {
    FS_RECTF box = {0};
    FPDFText_GetLooseCharBox(page->text_page, index, &box);
    return (Rect){box.left, box.bottom, box.right, box.top};
}

/* Returns the box around the character's ink, in user coordinates. */
Rect tight_box(const Page *page, int index) {
    Rect box = {0};
    FPDFText_GetCharBox(page->text_page, index, &box.left, &box.right, &box.top, &box.bottom);
    return box;
}

static bool is_surrogate_pair(const unsigned short *units) {
    return (units[0] & 0xFC00) == 0xD800 && (units[1] & 0xFC00) == 0xDC00;
}

/* Gives one code for each of PDFium's character indexes. */
EXPORT void read_text(Page *page) {
    List *results = fresh_results(page);
    int count = FPDFText_CountChars(page->text_page);
    if (count <= 0) return;
    Code *codes = grow(&results[0], count * sizeof(Code));
    unsigned short *units = grow(&results[1], (2 * (size_t)count + 1) * sizeof(short));
    /* Control characters and surrogate pairs put the page's text out of step with the indexes. */
    bool is_in_step = FPDFText_GetText(page->text_page, 0, count, units) - 1 == count;
    for (int at = 0; at < count && is_in_step; at++) {
        /* The text has one mark for a hyphen that ends a line and for a glyph that its font maps to U+0000. */
        codes[at] = units[at] == LINE_END_HYPHEN && FPDFText_IsHyphen(page->text_page, at) != 1 ? 0 : units[at];
        is_in_step = !is_surrogate_pair(units + at);
    }
    for (int at = 0; at < count && !is_in_step; at++) {
        Code code = FPDFText_GetUnicode(page->text_page, at);
        bool is_hyphen = code == HYPHEN_CODE && FPDFText_IsHyphen(page->text_page, at) == 1;
        codes[at] = is_hyphen ? LINE_END_HYPHEN : code > LAST_CODE ? REPLACEMENT : code;
    }
}

EXPORT void read_boxes(Page *page, int start, int end, int is_tight) {
    List *boxes = fresh_results(page);
    for (int at = start; at < end; at++) ADD(*boxes, Rect) = is_tight ? tight_box(page, at) : loose_box(page, at);
}

/* Gives the indexes, within a range, of the characters that their font maps to nothing. */
EXPORT void find_unmapped(Page *page, int start, int end, int step) {
    List *found = fresh_results(page);
    for (int at = start; at < end; at += step)
        if (FPDFText_HasUnicodeMapError(page->text_page, at)) ADD(*found, int) = at;
}

/* Counts the words that begin within the crop box. */
EXPORT int count_shown_words(const Page *page, const Code *codes, int length) {
    int count = 0;
    for (int at = 0; at < length; at++) {
        if (is(codes[at], SPACE) || (at && !is(codes[at - 1], SPACE))) continue;
        Rect box = tight_box(page, at);
        count += holds(page->crop, (Rect){box.left, box.top, box.left, box.top});
    }
    return count;
}
