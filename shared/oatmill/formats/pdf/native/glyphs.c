/* The glyphs that may not be the characters that PDFium reports. Python decides what they are. */
#include "reader.h"

/* A digit is narrower than this share of its height. Pi fonts put =, + and − in the places of digits. */
static const double MAX_DIGIT_WIDTH = 0.95, MIN_DASH_WIDTH = 2.0;
/* An 'm' that reaches this many ems below its baseline is a mu. */
static const double MIN_DESCENT_EM = 0.13;
/* The finest dash is thicker than this, and a real space has no height. */
static const double MIN_INK_PT = 0.2;
enum { SOFT_HYPHEN = 0xAD, FIRST_ACCENTED = 0xC0, LAST_ACCENTED = 0xFF, IS_UNMAPPED = 1, IS_MISSHAPEN = 2 };

typedef struct { Handle handle; char name[128]; } Font;
typedef struct { Handle font; int index, doubts; double width, height, foot; } Glyph;

/* Gives the address and name of each font that the page's text objects use. */
EXPORT void read_fonts(Page *page) {
    List *fonts = fresh_results(page);
    find_objects(page);
    Index known = new_index(COUNT(page->objects, Object));
    for (int at = 0; at < COUNT(page->objects, Object); at++) {
        Object object = ITEMS(page->objects, Object)[at];
        Font font = {object.kind == PAGEOBJ_TEXT ? FPDFTextObj_GetFont(object.handle) : NULL, ""};
        if (!font.handle) continue;
        int *slot;
        FIND(slot, known, mix(0, (uintptr_t)font.handle), other, ITEMS(*fonts, Font)[other].handle == font.handle)
        if (*slot) continue;
        FPDFFont_GetBaseFontName(font.handle, font.name, sizeof font.name);
        ADD(*fonts, Font) = font;
        *slot = COUNT(*fonts, Font);
    }
    free(known.slots);
}

static bool is_no_character(Code code) {
    return code < 0x20 || (code >= 0x7F && code < 0xA0) || code == SOFT_HYPHEN || (code >= 0xE000 && code < 0xF900) || code == 0xFFFD;
}

static bool is_blank(Code code) { return code == ' ' || code == 0xA0 || code == 0x200B || code == 0x2060 || code == 0xFEFF; }

/* Tells whether a character that should be blank has a glyph with ink. Replacement text has no glyphs of its own. */
static bool has_ink(const Page *page, int at) {
    Rect ink = tight_box(page, at);
    if (least(width_of(ink), height_of(ink)) < MIN_INK_PT) return false;
    Handle object = FPDFText_GetTextObject(page->text_page, at);
    return object && FPDFTextObj_GetTextRenderMode(object) != RENDER_MODE_INVISIBLE && !cluster_of(object);
}

/* Tells whether a digit, an 'm' or an accented letter before a number has another sign's shape. Unless it is as
   flat as a dash, such a glyph is of a font of its own. */
static bool is_misshapen(const Page *page, int at, Code code, Code next) {
    bool is_digit = code >= '0' && code <= '9';
    if (!is_digit && code != 'm' && !(code >= FIRST_ACCENTED && code <= LAST_ACCENTED && is(next, DIGIT))) return false;
    Rect ink = code == 'm' ? NOWHERE : tight_box(page, at);
    bool is_flat = area_of(ink) > 0 && width_of(ink) > MIN_DASH_WIDTH * height_of(ink);
    if (code != 'm' && !is_flat && (!is_digit || width_of(ink) <= MAX_DIGIT_WIDTH * height_of(ink))) return false;
    Handle object = FPDFText_GetTextObject(page->text_page, at);
    if (!is_flat && at && object == FPDFText_GetTextObject(page->text_page, at - 1)) return false;
    ink = tight_box(page, at);
    FS_MATRIX m = {0};
    FPDFText_GetMatrix(page->text_page, at, &m);
    /* The glyphs of a scan's text layer are mere boxes. */
    if (m.b != 0 || m.d <= 0 || FPDFTextObj_GetTextRenderMode(object) == RENDER_MODE_INVISIBLE) return false;
    double x = 0, y = 0;
    FPDFText_GetCharOrigin(page->text_page, at, &x, &y);
    return code != 'm' || (y - ink.top > MIN_DESCENT_EM * em_at(page, at) && width_of(ink) < height_of(ink));
}

static bool is_among(Handle font, const Handle *fonts, int count) {
    for (int at = 0; at < count; at++)
        if (fonts[at] == font) return true;
    return false;
}

/* Gives each doubtful glyph, and each of these fonts. Its ink is measured in ems, its foot from the baseline. */
EXPORT void find_doubtful_glyphs(Page *page, const Code *codes, int length, const Handle *fonts, int font_count) {
    List *found = fresh_results(page);
    Handle object = NULL, font = NULL;
    bool is_listed = false;
    for (int at = 0; at < length; at++) {
        if (codes[at] == LINE_END_HYPHEN || (codes[at] == ' ' && !has_ink(page, at))) continue;
        int doubts = FPDFText_HasUnicodeMapError(page->text_page, at) == 1 ? IS_UNMAPPED : 0;
        if (is_misshapen(page, at, codes[at], at + 1 < length ? codes[at + 1] : ' ')) doubts |= IS_MISSHAPEN;
        bool is_doubtful = doubts || is_no_character(codes[at]) || (is_blank(codes[at]) && has_ink(page, at));
        if (!is_doubtful && !font_count) continue;
        Handle own = FPDFText_GetTextObject(page->text_page, at);
        if (!own) continue;
        if (own != object) object = own, font = FPDFTextObj_GetFont(own), is_listed = is_among(font, fonts, font_count);
        if (!is_doubtful && !is_listed) continue;
        Rect ink = tight_box(page, at);
        FS_MATRIX m = {0};
        double em = em_at(page, at), x = 0, y = 0;
        FPDFText_GetMatrix(page->text_page, at, &m);
        FPDFText_GetCharOrigin(page->text_page, at, &x, &y);
        /* Measure as the glyph stands, also on a page whose text runs up or down. */
        double turn = atan2(m.b, m.a), across = cos(turn), up = sin(turn);
        ink = transform((Rect){ink.left - x, ink.top - y, ink.right - x, ink.bottom - y}, (Matrix){across, -up, up, across, 0, 0});
        if (em > 0 && isfinite((width_of(ink) + height_of(ink)) / em)) ADD(*found, Glyph) = (Glyph){font, at, doubts, width_of(ink) / em, height_of(ink) / em, ink.top / em};
    }
}
