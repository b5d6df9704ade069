/* Capitals that are spaced out, where PDFium takes some of the tracking for spaces, as in "PR OFILE".
   Where it does so after every letter, `letterspacing.py` joins them. */
#include "reader.h"

/* These are shares of the height of a letter's box. A word's space is wider than the tracking by more. */
static const double MIN_TRACKING = 0.06, MAX_TRACKING = 0.4, MAX_EXCESS = 0.11;

static bool is_capital(Code code) { return (code >= 'A' && code <= 'Z') || (code >= 0xC0 && code <= 0xDE && code != 0xD7); }

static bool may_be_tracking(const Page *page, Text text, int at) {
    return at + 1 < text.length && is_capital(text.codes[at + 1]) && is_invented_space(page, text.codes, at);
}

/* Returns the gap between two letters, or a wide one if they are not level. */
static double gap_between(const Page *page, int first, int second) {
    Rect before = loose_box(page, first), after = loose_box(page, second);
    double height = height_of(before);
    return height > 0 && fabs(after.top - before.top) < MIN_TRACKING * height ? (after.left - before.right) / height : 1;
}

/* Returns the widest gap that PDFium left within a word. */
static double tracking_of(const Page *page, Text text, int start, int end) {
    double widest = 0;
    for (int at = start + 1, seen = 0; at < end; at++) {
        if (text.codes[at] == ' ' || text.codes[at - 1] == ' ') continue;
        widest = fmax(widest, gap_between(page, at - 1, at));
        /* Most text has no tracking, and shows that at once. */
        if (++seen == 2 && widest < MIN_TRACKING / 2) break;
    }
    return widest;
}

void drop_tracking(Page *page) {
    Code *codes = ITEMS(page->text, Code);
    Text text = {codes, COUNT(page->text, Code)};
    for (int start = 0, end; start < text.length; start = end + 1) {
        bool has_space = false;
        for (end = start; end < text.length; end++) {
            if (is_capital(codes[end])) continue;
            if (end == start || !may_be_tracking(page, text, end)) break;
            has_space = true;
        }
        if (!has_space) continue;
        double tracking = tracking_of(page, text, start, end);
        if (tracking < MIN_TRACKING || tracking > MAX_TRACKING) continue;
        for (int at = start + 1; at < end; at++)
            if (codes[at] == ' ' && gap_between(page, at - 1, at + 1) <= tracking + MAX_EXCESS) codes[at] = FILLER;
    }
}
