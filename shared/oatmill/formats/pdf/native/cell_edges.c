/* Numbers that only a ruling parts, as in tight cells or a column of cents, which PDFium runs together. */
#include "reader.h"

/* Digits of one number are spaced alike. A gap that is wider by this many ems has room for a line. */
static const double MIN_GAP_EM = 0.06;
/* A line may touch the advance of a digit beside it. */
static const double EDGE_SLACK_PT = 0.5;
enum {
    MAX_GRID_SEGMENTS = 2000,
    MAX_LOOKS = 100000, /* at objects and their points, for a page: a few milliseconds */
};

static bool has_corner_in(Page *page, Handle path, Matrix to_user, double left, double right) {
    int count = FPDFPath_CountSegments(path);
    Matrix m = compose(matrix_of(path), to_user);
    for (int at = 0; at < count && count <= MAX_GRID_SEGMENTS; at++, page->edge_looks++) {
        Handle segment = FPDFPath_GetPathSegment(path, at);
        float x = 0, y = 0;
        if (FPDFPathSegment_GetType(segment) == SEGMENT_BEZIERTO) return false;
        FPDFPathSegment_GetPoint(segment, &x, &y);
        double across = m.a * x + m.c * y + m.e;
        if (left <= across && across <= right) return true;
    }
    return false;
}

/* Tells whether a line, or the side of a cell, runs between an upright digit and the one before it. */
bool is_ruled_off(Page *page, int letter) {
    Rect before = loose_box(page, letter - 1), after = loose_box(page, letter);
    double gap = after.left - before.right, least_gap = MIN_GAP_EM * em_at(page, letter);
    if (!(gap >= least_gap) || page->edge_looks > MAX_LOOKS) return false;
    double y = (after.top + after.bottom) / 2, left = before.right - EDGE_SLACK_PT, right = after.left + EDGE_SLACK_PT;
    /* The cells of a comb field hold one number, with the same gap after each digit. */
    const Code *codes = ITEMS(page->text, Code);
    bool has_earlier = letter > 1 && !is(codes[letter - 2], SPACE);
    bool has_later = letter + 1 < COUNT(page->text, Code) && !is(codes[letter + 1], SPACE);
    if (!(has_earlier && before.left - loose_box(page, letter - 2).right < least_gap) &&
        !(has_later && loose_box(page, letter + 1).left - after.right < least_gap))
        return false;
    find_objects(page);
    for (int at = 0; at < COUNT(page->objects, Object); at++, page->edge_looks++) {
        Object path = ITEMS(page->objects, Object)[at];
        if (path.kind != PAGEOBJ_PATH) continue;
        Matrix to_user = ITEMS(page->forms, Matrix)[path.form];
        Rect box = transform(bounds_of(path.handle), to_user);
        bool is_tall = height_of(box) >= height_of(after) / 2;
        if (is_tall && touch(box, (Rect){left, y, right, y}) && has_corner_in(page, path.handle, to_user, left, right)) return true;
    }
    return false;
}
