/* What is drawn on a page, found by walking its objects and those of its forms, and its annotations. */
#include "reader.h"

enum { ACTION_URI = 3 };

static Span walk(Page *page, Handle form, Matrix to_user) {
    int place = COUNT(page->forms, Matrix), first = COUNT(page->objects, Object);
    int count = form ? FPDFFormObj_CountObjects(form) : FPDFPage_CountObjects(page->page);
    ADD(page->forms, Matrix) = to_user;
    for (int at = 0; at < count; at++) {
        Handle handle = form ? FPDFFormObj_GetObject(form, at) : FPDFPage_GetObject(page->page, at);
        ADD(page->objects, Object) = (Object){handle, FPDFPageObj_GetType(handle), place, {0, 0}};
    }
    /* PDFium bounds the depth to which forms nest. */
    for (int at = first; at < first + count; at++) {
        Object object = ITEMS(page->objects, Object)[at];
        if (object.kind != PAGEOBJ_FORM) continue;
        Span members = walk(page, object.handle, compose(matrix_of(object.handle), to_user));
        ITEMS(page->objects, Object)[at].members = members;
    }
    return (Span){first, first + count};
}

/* Lists all objects, and returns where the page's own are. PDFium is slow to hand them out, so it is asked once. */
Span find_objects(Page *page) {
    if (!page->forms.bytes) page->members = walk(page, NULL, IDENTITY);
    return page->members;
}

/* Returns an object's bounds in the coordinates of its form, or of the page. */
Rect bounds_of(Handle object) {
    float left = 0, low = 0, right = 0, high = 0;
    FPDFPageObj_GetBounds(object, &left, &low, &right, &high);
    return (Rect){left, low, right, high};
}

/* Gives the address of each object of a kind, and its bounds as mapped from user coordinates. */
EXPORT void read_objects(Page *page, int kind, const Matrix *from_user) {
    List *results = fresh_results(page);
    find_objects(page);
    for (int at = 0; at < COUNT(page->objects, Object); at++) {
        Object object = ITEMS(page->objects, Object)[at];
        if (object.kind != kind) continue;
        Matrix matrix = compose(ITEMS(page->forms, Matrix)[object.form], *from_user);
        ADD(results[0], Handle) = object.handle;
        ADD(results[1], Rect) = transform(bounds_of(object.handle), matrix);
    }
}

/* Adds up the segments of those paths that have at least so many. */
EXPORT int64_t count_segments(Page *page, int at_least) {
    int64_t total = 0;
    find_objects(page);
    for (int at = 0; at < COUNT(page->objects, Object); at++) {
        Object object = ITEMS(page->objects, Object)[at];
        int count = object.kind == PAGEOBJ_PATH ? FPDFPath_CountSegments(object.handle) : 0;
        if (count >= at_least) total += count;
    }
    return total;
}

/* Tells whether an annotation's subtype has its bit set in `subtypes`. A page may have hundreds of links. */
bool is_annotation_of(Page *page, int index, uint64_t subtypes) {
    while (COUNT(page->subtypes, int) <= index) {
        Handle annotation = FPDFPage_GetAnnot(page->page, COUNT(page->subtypes, int));
        ADD(page->subtypes, int) = FPDFAnnot_GetSubtype(annotation);
        FPDFPage_CloseAnnot(annotation);
    }
    return subtypes >> (ITEMS(page->subtypes, int)[index] & 63) & 1;
}

/* Gives the index of each annotation of these subtypes. */
EXPORT void find_annotations(Page *page, uint64_t subtypes) {
    List *found = fresh_results(page);
    for (int at = 0, count = FPDFPage_GetAnnotCount(page->page); at < count; at++)
        if (is_annotation_of(page, at, subtypes)) ADD(*found, int) = at;
}

/* Gives the links that lead to an address, and not to a place in the document. */
EXPORT void find_web_links(Page *page) {
    List *found = fresh_results(page);
    Handle link;
    for (int position = 0; FPDFLink_Enumerate(page->page, &position, &link);)
        if (FPDFAction_GetType(FPDFLink_GetAction(link)) == ACTION_URI) ADD(*found, Handle) = link;
}
