/* A page's text split into words, with the spaces that PDFium misses and without those that it invents. */
#include "reader.h"

/* PostScript's `ashow` makes a space by spacing out the letters beside it, which PDFium takes for tracking.
   Those are the end of one word and the start of the next, with at most two words of one letter between. */
enum { MAX_TRACKED_LETTERS = 4 };
/* These are shares of the height of a letter's box. */
static const double MIN_SPACE = 0.17, MAX_TOUCHING = 0.08;

/* Returns the gap before a character, or `otherwise` if it has no letter there. */
static double gap_before(const Page *page, Text text, int at, double otherwise) {
    if (at < 1 || at >= text.length || is(text.codes[at - 1], SPACE) || is(text.codes[at], SPACE)) return otherwise;
    Rect before = loose_box(page, at - 1);
    return height_of(before) > 0 ? (loose_box(page, at).left - before.right) / height_of(before) : otherwise;
}

/* Finds the index of each character before which a space is missing. */
static void find_tracked_spaces(const Page *page, Text text, List *cuts) {
    List spans = {0};
    find_spans(page, text, &spans);
    for (int at = 0; at < COUNT(spans, Span); at++) {
        Span span = ITEMS(spans, Span)[at];
        if (span.end - span.start < 2 || span.end - span.start > MAX_TRACKED_LETTERS) continue;
        /* In a word that is tracked as a whole, no letter touches another. */
        if (!(fabs(gap_before(page, text, span.start, 1)) <= MAX_TOUCHING ||
              fabs(gap_before(page, text, span.end, 1)) <= MAX_TOUCHING))
            continue;
        for (int letter = span.start + 1; letter < span.end; letter++)
            if (gap_before(page, text, letter, 0) >= MIN_SPACE) ADD(*cuts, int) = letter;
    }
    release(&spans);
}

/* A baseline that moves less than this has not moved. */
static const double MIN_SHIFT_EM = 0.06;

/* Tells whether a letter stands above or below the baseline of an earlier one. */
static bool is_shifted(const Page *page, int earlier, int letter) {
    double x0 = 0, y0 = 0, x = 0, y = 0;
    FPDFText_GetCharOrigin(page->text_page, earlier, &x0, &y0);
    FPDFText_GetCharOrigin(page->text_page, letter, &x, &y);
    if (y == y0) return false;
    FS_MATRIX m = {0};
    FPDFText_GetMatrix(page->text_page, earlier, &m);
    return fabs(m.a * (y - y0) - m.b * (x - x0)) > MIN_SHIFT_EM * em_at(page, earlier) * hypot(m.a, m.b);
}

/* Type that is smaller than this share of its neighbour's is set apart from it. */
static const double MIN_SAME_SIZE = 0.85;

/* Tells whether two digits are of two numbers by their size, as a whole one and its fraction or its cents are. */
static bool are_unlike_digits(const Page *page, int letter) {
    /* Each Type 3 font has its own idea of an em, and a scan's layer its own size for each piece. */
    Handle object = FPDFText_GetTextObject(page->text_page, letter);
    if (FPDFTextObj_GetTextRenderMode(object) == RENDER_MODE_INVISIBLE) return false;
    return em_at(page, letter) < MIN_SAME_SIZE * em_at(page, letter - 1) &&
           height_of(tight_box(page, letter)) < MIN_SAME_SIZE * height_of(tight_box(page, letter - 1));
}

/* Adds a word, cut where its letters are raised or lowered, or where one number ends and another begins. */
static void add_tokens(Page *page, Token token) {
    const Code *codes = ITEMS(page->text, Code);
    int length = token.end - token.start, earlier = token.start;
    Handle object = length > 1 ? FPDFText_GetTextObject(page->text_page, token.start) : NULL;
    bool may_be_cut = object && object != FPDFText_GetTextObject(page->text_page, token.end - 1);
    for (int at = token.start; at < token.end && may_be_cut; at++)
        may_be_cut = !is(codes[at], RIGHT_TO_LEFT) && !(codes[at] >= FIRST_IDEOGRAPH && codes[at] < 0xD800 && is_shifted(page, token.start, at));
    for (int at = token.start + 1; at < token.end && may_be_cut; at++) {
        if (codes[at] == FILLER || is(codes[at], MARK)) continue;
        Handle next = FPDFText_GetTextObject(page->text_page, at);
        if (next == object) continue;
        bool are_digits = is(codes[at - 1], DIGIT) && is(codes[at], DIGIT);
        if (is_shifted(page, earlier, at) || (are_digits && (are_unlike_digits(page, at) || is_ruled_off(page, at)))) {
            ADD(page->tokens, Token) = (Token){token.start, at, 0, token.is_attached};
            token.start = at, token.is_attached = true;
        }
        object = next, earlier = at;
    }
    ADD(page->tokens, Token) = token;
}

/* Kerning may tuck a letter this far under the one before, as a share of its box's height. */
static const double MAX_KERNING = 0.2;

/* Where each glyph is drawn by itself, as Chromium does, PDFium may take a sparse page for vertical writing,
   and end a line after each letter. */
static void drop_false_line_ends(Page *page) {
    Code *codes = ITEMS(page->text, Code);
    for (int at = 1; at + 2 < COUNT(page->text, Code); at++) {
        if (codes[at] != '\r' || codes[at + 1] != '\n') continue;
        int last = at - 1, next = at + 2;
        if (is(codes[last], SPACE) || is(codes[next], SPACE) || is(codes[last], RIGHT_TO_LEFT)) continue;
        Rect before = loose_box(page, last), after = loose_box(page, next);
        double gap = after.left - before.right, height = height_of(before);
        bool is_level = height > 0 && after.top == before.top && after.bottom == before.bottom;
        if (is_level && after.left > before.left && -MAX_KERNING * height <= gap && gap <= MAX_TOUCHING * height)
            codes[at] = codes[at + 1] = FILLER;
    }
}

void split_into_tokens(Page *page, bool has_tracked_spaces) {
    Text text = {ITEMS(page->text, Code), COUNT(page->text, Code)};
    List cuts = {0};
    drop_false_line_ends(page);
    drop_tracking(page);
    mend_clusters(page, &cuts);
    if (has_tracked_spaces && !cuts.bytes) find_tracked_spaces(page, text, &cuts);
    ADD(cuts, int) = text.length;
    page->tokens.bytes = 0, page->edge_looks = 0;
    for (int cut = 0, at = 0; cut < COUNT(cuts, int); cut++) {
        for (int end = ITEMS(cuts, int)[cut]; at < end;) {
            int start = at;
            while (at < end && !is(text.codes[at], SPACE) && text.codes[at++] != LINE_END_HYPHEN) continue;
            if (at > start) add_tokens(page, (Token){start, at, 0, false});
            else at++;
        }
    }
    release(&cuts);
}
