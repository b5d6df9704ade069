/* A page's paths, sorted into what a table is drawn with and what a chart is. */
#include "reader.h"

/* A shape that is shorter than this both ways is a marker, an arrowhead or the corner of a border. */
static const double MIN_SHAPE_PT = 8.0;
/* The ends of a level or upright line may differ by this much. */
static const double MAX_SLANT_PT = 0.5;
/* After MIN_DRAWING_CURVES curves in a row, a smaller shape that touches the last is more of the same drawing. */
static const double MAX_DETAIL_PT = 40.0;
enum {
    MIN_DRAWING_CURVES = 16,
    MIN_WHITE = 252,  /* a fill whose red, green and blue all reach this cannot be told from the paper */
    MAX_CORNERS = 64, /* a line with more is a plot in small steps */
    BOX_SEGMENTS = 5,
    BLACK = 0,
    UNSEEN = -1,
};
enum { RULINGS, SHADES, COLOURS, CURVES, DOTS };

typedef struct { double x, y; bool starts_outline; } Corner;

/* Returns a path's fill as 0xRRGGBB, or UNSEEN. */
static int colour_of(Handle path) {
    unsigned red, green, blue, alpha;
    if (!FPDFPageObj_GetFillColor(path, &red, &green, &blue, &alpha)) return BLACK;
    bool is_white = red >= MIN_WHITE && green >= MIN_WHITE && blue >= MIN_WHITE;
    return !alpha || is_white ? UNSEEN : (int)(red << 16 | green << 8 | blue);
}

static Corner corner_of(Handle segment) {
    float x = 0, y = 0;
    FPDFPathSegment_GetPoint(segment, &x, &y);
    return (Corner){x, y, false};
}

static Rect between(Corner a, Corner b) {
    return (Rect){least(a.x, b.x), least(a.y, b.y), most(a.x, b.x), most(a.y, b.y)};
}

static bool is_thin(Rect rect) { return least(width_of(rect), height_of(rect)) <= MAX_RULING_PT; }
static bool is_long(Rect rect) { return most(width_of(rect), height_of(rect)) > MAX_RULING_PT; }

static void add_shade(List *found, Rect rect, int colour) {
    ADD(found[SHADES], Rect) = rect;
    ADD(found[COLOURS], int) = colour;
}

static bool starts_square(Handle path) {
    Corner a = corner_of(FPDFPath_GetPathSegment(path, 0)), b = corner_of(FPDFPath_GetPathSegment(path, 1));
    Corner c = corner_of(FPDFPath_GetPathSegment(path, 2));
    return fabs(a.y - b.y) + fabs(b.x - c.x) <= MAX_SLANT_PT || fabs(a.x - b.x) + fabs(b.y - c.y) <= MAX_SLANT_PT;
}

/* Lists a path's corners, and returns the number of its outlines, or -1 if a side curves or slants. */
static int find_square_outlines(Handle path, int count, List *corners) {
    int outlines = 0, length = 0;
    corners->bytes = 0;
    for (int at = 0; at < count; at++) {
        Handle segment = FPDFPath_GetPathSegment(path, at);
        Corner corner = corner_of(segment);
        int kind = at ? FPDFPathSegment_GetType(segment) : SEGMENT_MOVETO;
        if (kind == SEGMENT_MOVETO) {
            corner.starts_outline = true, outlines++, length = 1;
        } else {
            Corner last = LAST(*corners, Corner);
            bool is_square = least(fabs(corner.x - last.x), fabs(corner.y - last.y)) <= MAX_SLANT_PT;
            if (kind != SEGMENT_LINETO || !is_square || ++length > MAX_CORNERS) return -1;
        }
        ADD(*corners, Corner) = corner;
    }
    return outlines;
}

/* One path may hold a whole grid, as lines, as thin boxes, or as a fill with a hole for each cell. */
static void add_outline(List *found, const Corner *corners, int count, Matrix matrix, int fill, bool is_stroked, bool is_alone) {
    Rect box = between(corners[0], corners[0]);
    for (int at = 1; at < count; at++) box = around(box, between(corners[at], corners[at]));
    box = transform(box, matrix);
    if (is_thin(box)) {
        if (is_long(box)) ADD(found[RULINGS], Rect) = box;
        return;
    }
    bool is_shade = fill != UNSEEN && count <= BOX_SEGMENTS && (is_alone || fill != BLACK);
    if (is_shade) add_shade(found, box, fill);
    for (int at = 1; at < count && (is_stroked || (fill != UNSEEN && !is_shade)); at++) {
        Rect side = transform(between(corners[at - 1], corners[at]), matrix);
        ADD(found[is_thin(side) ? RULINGS : CURVES], Rect) = side;
    }
}

static void add_shape(List *found, Handle path, Rect bounds, Matrix to_sheet, List *corners) {
    int count = FPDFPath_CountSegments(path), is_filled = 0, is_stroked = 0;
    FPDFPath_GetDrawMode(path, &is_filled, &is_stroked);
    if (count == BOX_SEGMENTS && !is_stroked) {
        /* This is a plain fill, as each shaded cell is: its first corner tells whether it is a box. */
        int colour = colour_of(path);
        if (colour == UNSEEN) return;
        if (starts_square(path)) add_shade(found, bounds, colour);
        else ADD(found[CURVES], Rect) = bounds;
        return;
    }
    int outlines = find_square_outlines(path, count, corners);
    if (outlines < 0) {
        ADD(found[CURVES], Rect) = bounds;
        return;
    }
    const Corner *all = ITEMS(*corners, Corner);
    Matrix matrix = compose(matrix_of(path), to_sheet);
    int fill = is_filled ? colour_of(path) : UNSEEN;
    for (int start = 0, end = 1; end <= count; end++) {
        if (end < count && !all[end].starts_outline) continue;
        add_outline(found, all + start, end - start, matrix, fill, is_stroked, outlines == 1);
        start = end;
    }
}

/* Gives the rulings, the shaded boxes and their colours, the curves and the dots, on the sheet. */
EXPORT void read_rulings(Page *page, const Matrix *to_sheet) {
    List *found = fresh_results(page), corners = {0};
    find_objects(page);
    Matrix matrix = *to_sheet;
    for (int at = 0, form = -1, streak = 0; at < COUNT(page->objects, Object); at++) {
        Object path = ITEMS(page->objects, Object)[at];
        if (path.kind != PAGEOBJ_PATH) continue;
        if (path.form != form) form = path.form, streak = 0, matrix = compose(ITEMS(page->forms, Matrix)[form], *to_sheet);
        /* Most paths are told by their bounds alone, which spares the calls for their segments. */
        Rect rect = transform(bounds_of(path.handle), matrix);
        double extent = most(width_of(rect), height_of(rect));
        if (is_thin(rect)) {
            ADD(found[is_long(rect) ? RULINGS : DOTS], Rect) = rect;
        } else if (extent < MIN_SHAPE_PT) {
            ADD(found[DOTS], Rect) = rect;
        } else if (streak >= MIN_DRAWING_CURVES && extent < MAX_DETAIL_PT && touch(rect, LAST(found[CURVES], Rect))) {
            ADD(found[CURVES], Rect) = rect;
        } else {
            size_t before = found[CURVES].bytes;
            add_shape(found, path.handle, rect, matrix, &corners);
            streak = found[CURVES].bytes > before ? streak + 1 : 0;
        }
    }
    release(&corners);
}
