/* The clusters of Indic and South-East Asian scripts, whose marks overhang and so mislead PDFium.

   A cluster of several glyphs has its characters in an ActualText. PDFium gives them the box of the first glyph
   alone, and gives them twice if the next cluster begins to the left of a mark. */
#include "reader.h"

/* A space is wider than this many ems, and a gap within a word narrower. */
static const double MIN_SPACE_EM = 0.17;
enum { MAX_GLYPHS = 6, MAX_OPEN_CLUSTERS = 4 };

/* Returns the mark with the ActualText that an object is part of, if any. */
Handle cluster_of(Handle object) {
    int count = object ? FPDFPageObj_CountMarks(object) : 0;
    Handle mark = count > 0 ? FPDFPageObj_GetMark(object, count - 1) : NULL;
    return mark && FPDFPageObjMark_GetParamValueType(mark, "ActualText") ? mark : NULL;
}

static void drop_repeats(const Page *page, Code *codes, int length) {
    struct { Handle cluster, object; } recent[MAX_OPEN_CLUSTERS] = {0};
    for (int at = 0, next = 0; at < length; at++) {
        Handle object = has_clusters(codes[at]) ? FPDFText_GetTextObject(page->text_page, at) : NULL;
        Handle cluster = cluster_of(object);
        if (!cluster) continue;
        int found = 0;
        while (found < MAX_OPEN_CLUSTERS && recent[found].cluster != cluster) found++;
        if (found == MAX_OPEN_CLUSTERS) recent[next].cluster = cluster, recent[next].object = object, next = (next + 1) % MAX_OPEN_CLUSTERS;
        else if (recent[found].object != object) codes[at] = FILLER;
    }
}

/* Returns the gap, in ems, between a letter and all that was drawn just before it on its line. */
static double gap_before(const Page *page, Index positions, int last, int letter) {
    const Object *objects = ITEMS(page->objects, Object);
    Handle object = FPDFText_GetTextObject(page->text_page, letter);
    double right = -INFINITY, left = 0, y = 0, em = em_at(page, letter);
    FPDFText_GetCharOrigin(page->text_page, letter, &left, &y);
    for (int at = last; at >= 0 && at > last - MAX_GLYPHS && loose_box(page, at).left < left + em; at--)
        if (FPDFText_GetTextObject(page->text_page, at)) right = most(right, loose_box(page, at).right);
    int *slot;
    FIND(slot, positions, mix(0, (uintptr_t)object), other, objects[other].handle == object)
    for (int at = *slot - 2; at >= 0 && at > *slot - 2 - MAX_GLYPHS && objects[at].kind == PAGEOBJ_TEXT; at--) {
        Rect ink = transform(bounds_of(objects[at].handle), ITEMS(page->forms, Matrix)[objects[at].form]);
        if (ink.right < left + em && ink.top < y + em && ink.bottom > y - em / 2) right = most(right, ink.right);
    }
    return (left - right) / em;
}

static Index index_objects(Page *page) {
    find_objects(page);
    const Object *objects = ITEMS(page->objects, Object);
    Index positions = new_index(COUNT(page->objects, Object));
    for (int at = 0; at < COUNT(page->objects, Object); at++) {
        int *slot;
        FIND(slot, positions, mix(0, (uintptr_t)objects[at].handle), other, objects[other].handle == objects[at].handle)
        *slot = at + 1;
    }
    return positions;
}

/* Takes out of the page's text what PDFium repeats or invents, and lists the places where it misses a space. */
void mend_clusters(Page *page, List *cuts) {
    Code *codes = ITEMS(page->text, Code);
    int length = COUNT(page->text, Code), first = 0;
    while (first < length && !has_clusters(codes[first])) first++;
    if (first == length) return;
    drop_repeats(page, codes, length);
    Index positions = index_objects(page);
    for (int last = first, at = first + 1; at < length; at++) {
        if (codes[at] == FILLER || is_invented_space(page, codes, at)) continue;
        FS_MATRIX m = {0};
        bool follows_cluster = has_clusters(codes[last]) && !is(codes[at], SPACE);
        if (follows_cluster && FPDFText_GetMatrix(page->text_page, at, &m) && m.b == 0 && m.a > 0) {
            bool is_new = FPDFText_GetTextObject(page->text_page, at) != FPDFText_GetTextObject(page->text_page, last);
            double gap = is(codes[at], MARK) ? 0 : is_new || at > last + 1 ? gap_before(page, positions, last, at) : 0;
            for (int between = last + 1; between < at && gap < MIN_SPACE_EM; between++) codes[between] = FILLER;
            if (gap >= MIN_SPACE_EM) ADD(*cuts, int) = at;
        }
        last = at;
    }
    free(positions.slots);
}
