/* A page's text split at its spaces, also those that are made by tracking, as PostScript's `ashow` does.

   PDFium takes all such spacing for tracking, and reports the two words as one. */
#include "reader.h"

/* The end of one word and the start of the next, with at most two words of one letter between them. */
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

void split_into_tokens(Page *page, bool has_tracked_spaces) {
    Text text = {ITEMS(page->text, Code), COUNT(page->text, Code)};
    List cuts = {0};
    if (has_tracked_spaces) find_tracked_spaces(page, text, &cuts);
    ADD(cuts, int) = text.length;
    page->tokens.bytes = 0;
    for (int cut = 0, at = 0; cut < COUNT(cuts, int); cut++) {
        for (int end = ITEMS(cuts, int)[cut]; at < end;) {
            int start = at;
            while (at < end && !is(text.codes[at], SPACE) && text.codes[at++] != LINE_END_HYPHEN) continue;
            if (at > start) ADD(page->tokens, Token) = (Token){start, at, 0};
            else at++;
        }
    }
    release(&cuts);
}
