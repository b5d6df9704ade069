/* The few shapes of a page that may be strikes, check boxes or signs. formats/pdf/marks/ judges them. */
#include "reader.h"

/* A stroke strikes text only between these shares of its ink's height, from the top: an underline is lower. */
static const double MIN_STROKE_DEPTH = 0.05, MAX_STROKE_DEPTH = 0.8;
/* A strike is at most this thick, even in a title, and as long as a comma is wide. */
static const double MAX_STROKE_PT = 6.0, MIN_STROKE_PT = 1.5;
/* The strike through a comma or a full stop passes above its ink. */
static const double MAX_COMMA_PT = 4.5;
/* A minus is at most this many times as long as its digits are high, and this far before them. */
static const double MAX_DASH_LENGTH = 1.2, MAX_DASH_GAP = 0.5;
static const double MIN_SQUARE_PT = 4.5, MAX_SQUARE_PT = 28.0;
/* A form's boxes may be taller than wide, and less often wider. */
static const double MIN_WIDTH_RATIO = 0.45, MAX_WIDTH_RATIO = 1.35;
/* Corners miss each other, and a circle's points its radius, by at most this share of its size. */
static const double MAX_SKEW = 0.2;
/* A circle may be drawn in straight steps up to this share of its size. A diamond's sides are longer. */
static const double MAX_STEP = 0.3;
enum { BOX_SEGMENTS = 5, MIN_SQUARE_SEGMENTS = 4, MAX_SQUARE_SEGMENTS = 128, MAX_SHORT_RULINGS = 2000 };
enum { STROKES, FRAMES, FILLS, PEN_MARKS, DASHES };

typedef struct { Rect rect; double y; bool crosses, leads; } Stroke;

static double middle_x(Rect r) { return (r.left + r.right) / 2; }
static double middle_y(Rect r) { return (r.top + r.bottom) / 2; }

static int by_height(const void *a, const void *b) {
    double y = ((const Stroke *)a)->y, other = ((const Stroke *)b)->y;
    return (y > other) - (y < other);
}

static void add_if_level(List *strokes, Rect rect) {
    if (height_of(rect) <= MAX_STROKE_PT && width_of(rect) >= most(MIN_STROKE_PT, 1.5 * height_of(rect)))
        ADD(*strokes, Stroke) = (Stroke){rect, middle_y(rect), false, false};
}

/* Returns the position of the first stroke at or below a height. */
static int first_below(const List *strokes, double y) {
    int low = 0, high = COUNT(*strokes, Stroke);
    while (low < high) {
        int middle = (low + high) / 2;
        if (ITEMS(*strokes, Stroke)[middle].y < y) low = middle + 1;
        else high = middle;
    }
    return low;
}

static void mark_crossing(List *strokes, Rect text) {
    if (width_of(text) < MAX_COMMA_PT && height_of(text) < MAX_COMMA_PT) text.top -= MAX_COMMA_PT;
    double lowest = text.top + MAX_STROKE_DEPTH * height_of(text);
    for (int at = first_below(strokes, text.top + MIN_STROKE_DEPTH * height_of(text)); at < COUNT(*strokes, Stroke); at++) {
        Stroke *stroke = &ITEMS(*strokes, Stroke)[at];
        if (stroke->y > lowest) break;
        if (least(stroke->rect.right, text.right) > most(stroke->rect.left, text.left)) stroke->crosses = true;
        stroke->leads |= width_of(stroke->rect) <= MAX_DASH_LENGTH * height_of(text) && stroke->rect.right < text.right &&
                         stroke->rect.right >= text.left - MAX_DASH_GAP * height_of(text);
    }
}

static bool is_square(Rect rect) {
    double width = width_of(rect), height = height_of(rect);
    return width >= MIN_SQUARE_PT && height >= MIN_SQUARE_PT && height <= MAX_SQUARE_PT &&
           width >= MIN_WIDTH_RATIO * height && width <= MAX_WIDTH_RATIO * height;
}

/* Tells whether a path's first outline is a square, a rounded square or a circle, and gives its bounds. */
static bool has_square_outline(Handle path, int count, Matrix to_sheet, Rect *bounds, bool *has_more) {
    Rect points[MAX_SQUARE_SEGMENTS];
    double slant = 0;
    int length = 0;
    for (int at = 0; at < count; at++) {
        Handle segment = FPDFPath_GetPathSegment(path, at);
        int kind = FPDFPathSegment_GetType(segment);
        float x = 0, y = 0;
        FPDFPathSegment_GetPoint(segment, &x, &y);
        Rect point = transform((Rect){x, y, x, y}, to_sheet);
        if (kind == SEGMENT_MOVETO && length >= MIN_SQUARE_SEGMENTS && is_square(*bounds)) {
            *has_more = at + 1 < count;
            break;
        }
        if (length && kind == SEGMENT_LINETO)
            slant = most(slant, least(fabs(point.left - points[length - 1].left), fabs(point.top - points[length - 1].top)));
        *bounds = length ? around(*bounds, point) : point;
        points[length++] = point;
    }
    if (!is_square(*bounds) || slant > MAX_STEP * width_of(*bounds)) return false;
    for (int at = 0; at < length; at++) {
        double x = (points[at].left - middle_x(*bounds)) / width_of(*bounds);
        double y = (points[at].top - middle_y(*bounds)) / height_of(*bounds);
        if (2 * 2 * (x * x + y * y) < 1 - MAX_SKEW) return false;
    }
    return true;
}

static void add_if_square(List *found, Handle path, Matrix to_sheet) {
    int count = FPDFPath_CountSegments(path), is_filled = 0, is_stroked = 0;
    Rect bounds = {0};
    bool has_hole = false;
    if (count < MIN_SQUARE_SEGMENTS || count > MAX_SQUARE_SEGMENTS) return;
    if (!has_square_outline(path, count, compose(matrix_of(path), to_sheet), &bounds, &has_hole)) return;
    FPDFPath_GetDrawMode(path, &is_filled, &is_stroked);
    ADD(found[is_stroked || has_hole ? FRAMES : FILLS], Rect) = bounds;
}

/* Tells whether a stroke closes a square at this height, and counts it if it goes no further. */
static bool is_closed(const List *strokes, Rect square, double y, int *own_sides) {
    double slack = MAX_SKEW * width_of(square);
    int first = first_below(strokes, y - slack), end = first_below(strokes, y + slack);
    bool is_found = false, is_own = false;
    for (int at = first; at < end && at < first + MAX_SHORT_RULINGS; at++) {
        Rect side = ITEMS(*strokes, Stroke)[at].rect;
        if (side.left > square.left + slack || side.right < square.right - slack) continue;
        is_found = true;
        is_own |= width_of(side) <= width_of(square) + 3 * slack;
    }
    *own_sides += is_own;
    return is_found;
}

/* Finds the squares that are four rulings. The top or the bottom may be a longer one, on which it hangs or sits. */
static void add_ruled_squares(List *found, const List *strokes, List *uprights) {
    const Stroke *sides = ITEMS(*uprights, Stroke);
    int count = COUNT(*uprights, Stroke);
    if (count < 2 || count > MAX_SHORT_RULINGS) return;
    qsort(uprights->data, count, sizeof(Stroke), by_height);
    for (int one = 0; one < count; one++) {
        Rect a = sides[one].rect;
        double slack = MAX_SKEW * height_of(a);
        for (int other = one + 1; other < count && sides[other].y <= sides[one].y + slack; other++) {
            Rect b = sides[other].rect;
            /* A stroke's bounds reach past its ends by half their width. */
            Rect square = {least(middle_x(a), middle_x(b)), a.top + width_of(a) / 2, most(middle_x(a), middle_x(b)), a.bottom - width_of(a) / 2};
            int own_sides = 0;
            if (is_square(square) && fabs(height_of(a) - height_of(b)) <= slack && is_closed(strokes, square, square.top, &own_sides) &&
                is_closed(strokes, square, square.bottom, &own_sides) && own_sides)
                ADD(found[FRAMES], Rect) = square;
        }
    }
}

/* Gives the level strokes that cross text, the squares and circles that have a frame or only a fill, the marks of
   a pen, and the short strokes that text follows. */
EXPORT void find_marks(Page *page, const Rect *rulings, int count, const Matrix *to_sheet) {
    List *found = fresh_results(page), strokes = {0}, uprights = {0};
    find_objects(page);
    for (int at = 0; at < count; at++) {
        double height = height_of(rulings[at]);
        if (width_of(rulings[at]) > height) add_if_level(&strokes, rulings[at]);
        else if (height <= MAX_SQUARE_PT) ADD(uprights, Stroke) = (Stroke){rulings[at], middle_y(rulings[at]), false, false};
    }
    Matrix matrix = *to_sheet;
    for (int pass = 0; pass < 2; pass++) {
        /* The shapes come first, and the text only if there is a stroke that could cross it. */
        for (int at = 0, form = -1; at < COUNT(page->objects, Object); at++) {
            Object object = ITEMS(page->objects, Object)[at];
            if (pass ? object.kind != PAGEOBJ_TEXT : object.kind != PAGEOBJ_PATH && object.kind != PAGEOBJ_IMAGE) continue;
            if (object.form != form) form = object.form, matrix = compose(ITEMS(page->forms, Matrix)[form], *to_sheet);
            Rect rect = transform(bounds_of(object.handle), matrix);
            double shorter = least(width_of(rect), height_of(rect)), longer = most(width_of(rect), height_of(rect));
            if (pass) mark_crossing(&strokes, rect), meet_pen_marks(&found[PEN_MARKS], rect);
            /* What the rulings lack: TeX's rules as pictures, and strokes that are very short or thick. */
            else if (object.kind == PAGEOBJ_IMAGE || longer <= MAX_RULING_PT ||
                     (shorter > MAX_RULING_PT && FPDFPath_CountSegments(object.handle) <= BOX_SEGMENTS))
                add_if_level(&strokes, rect);
            if (object.kind == PAGEOBJ_PATH && shorter >= MIN_SQUARE_PT && longer <= least(shorter / MIN_WIDTH_RATIO, 1.5 * MAX_SQUARE_PT))
                add_if_square(found, object.handle, matrix);
            if (object.kind == PAGEOBJ_PATH && shorter > MAX_RULING_PT) add_pen_path(&found[PEN_MARKS], object.handle, rect, matrix);
        }
        if (!strokes.bytes && !found[PEN_MARKS].bytes) break;
        if (!pass && strokes.bytes) qsort(strokes.data, COUNT(strokes, Stroke), sizeof(Stroke), by_height);
    }
    for (int at = 0; at < COUNT(strokes, Stroke); at++) {
        Stroke stroke = ITEMS(strokes, Stroke)[at];
        if (stroke.crosses) ADD(found[STROKES], Rect) = stroke.rect;
        if (stroke.leads) ADD(found[DASHES], Rect) = stroke.rect;
    }
    finish_pen_marks(&found[PEN_MARKS], page, *to_sheet);
    add_ruled_squares(found, &strokes, &uprights);
    release(&strokes);
    release(&uprights);
}
