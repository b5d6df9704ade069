/* The text that an earlier OCR program may have left on a scan: invisible, or drawn before its picture. */
#include "reader.h"

typedef struct {
    const Page *page;
    Matrix from_user;
    Rect scan;
    double min_strip_area; /* a smaller picture hides no text */
    List strips;           /* of Rect: the pictures that are drawn after the object in hand */
    int texts, unseen;
} Census;

static bool is_invisible(Handle text) {
    unsigned unused = 0, alpha = 1;
    FPDFPageObj_GetFillColor(text, &unused, &unused, &unused, &alpha);
    return !alpha || FPDFTextObj_GetTextRenderMode(text) == RENDER_MODE_INVISIBLE;
}

static bool is_under_strip(const Census *census, Rect box) {
    for (int at = 0; at < COUNT(census->strips, Rect); at++)
        if (holds_centre(ITEMS(census->strips, Rect)[at], box)) return true;
    return false;
}

/* Goes through the objects of a form, or of the page, the last drawn first. PDFium bounds their depth. */
static void count_from_top(Census *census, Span members) {
    for (int at = members.end - 1; at >= members.start; at--) {
        Object object = ITEMS(census->page->objects, Object)[at];
        if (object.kind == PAGEOBJ_FORM) count_from_top(census, object.members);
        if (object.kind != PAGEOBJ_TEXT && object.kind != PAGEOBJ_IMAGE) continue;
        Matrix to_shown = compose(ITEMS(census->page->forms, Matrix)[object.form], census->from_user);
        Rect box = transform(bounds_of(object.handle), to_shown);
        if (object.kind == PAGEOBJ_TEXT) {
            census->texts++;
            census->unseen += holds_centre(census->scan, box) && (is_invisible(object.handle) || is_under_strip(census, box));
        } else if (area_of(box) > census->min_strip_area) {
            ADD(census->strips, Rect) = box;
        }
    }
}

/* Returns the share of the page's text objects that lie on the scan and do not show. */
EXPORT double unseen_share(Page *page, const Matrix *from_user, const Rect *scan, double min_strip_area) {
    Census census = {.page = page, .from_user = *from_user, .scan = *scan, .min_strip_area = min_strip_area};
    count_from_top(&census, find_objects(page));
    release(&census.strips);
    return census.texts ? (double)census.unseen / census.texts : 0;
}
