/* Ticks, and straight lines that may slope or waver as a hand draws them, in a page's paths and annotations. */
#include "reader.h"

/* A line is straight if it strays from its chord by less than this share of its length, and so many points. */
static const double MAX_STRAY = 0.2, MAX_STRAY_PT = 5.0;
/* A line's middle may lie in the space between two runs, and some run under a cross has this share of its width. */
static const double MAX_SPACE_PT = 2.5, MIN_CROSSED_WIDTH = 0.1;
/* A broader stroke is a highlighter's. */
static const double MAX_PEN_PT = 4.0;
static const double MIN_LINE_PT = 5.0, MIN_TICK_PT = 4.0, MAX_TICK_PT = 28.0;
static const double MIN_TICK_RATIO = 0.6, MAX_TICK_RATIO = 1.8; /* of its width to its height */
/* In shares of a tick's bounds: where its foot is from the left, and its short arm's end from the top. */
static const double MIN_FOOT = 0.15, MAX_FOOT = 0.48, MIN_ARM = 0.3, MAX_ARM = 0.8;
/* In the same shares: how far its outline lies from its two arms, and its tip from the right. */
static const double MAX_TICK_STRAY = 0.24, MAX_TIP = 0.25;
enum {
    MAX_PATH_POINTS = 64,
    MAX_INK_POINTS = 4096,
    MIN_FILLED_POINTS = 6, /* an outline with fewer has no notch between its arms */
    MAX_MARKS = 200,       /* a page with more has a drawing */
    LINE_ANNOTATION = 4, POLYLINE_ANNOTATION = 8, INK_ANNOTATION = 15,
};

typedef struct { double x, y; } Point;

static Rect box_of(const Point *points, int count) {
    Rect box = NOWHERE;
    for (int at = 0; at < count; at++) box = around(box, (Rect){points[at].x, points[at].y, points[at].x, points[at].y});
    return box;
}

static double distance_from_segment(Point p, Point a, Point b) {
    double x = b.x - a.x, y = b.y - a.y, square = x * x + y * y;
    double along = square > 0 ? most(0, least(1, ((p.x - a.x) * x + (p.y - a.y) * y) / square)) : 0;
    x = a.x + along * x - p.x, y = a.y + along * y - p.y;
    return sqrt(x * x + y * y);
}

static bool is_straight(const Point *points, int count) {
    Point a = points[0], b = points[count - 1];
    double reach = least(MAX_STRAY * fabs(b.x - a.x), MAX_STRAY_PT);
    if (!(fabs(b.x - a.x) >= MIN_LINE_PT)) return false;
    for (int at = 1; at < count - 1; at++)
        if (!(distance_from_segment(points[at], a, b) <= reach)) return false;
    return true;
}

static bool has_tick_size(Rect box) {
    double width = width_of(box), height = height_of(box);
    return least(width, height) >= MIN_TICK_PT && most(width, height) <= MAX_TICK_PT && width >= MIN_TICK_RATIO * height &&
           width <= MAX_TICK_RATIO * height;
}

static Point share_of(Point p, Rect box) { return (Point){(p.x - box.left) / width_of(box), (p.y - box.top) / height_of(box)}; }

static bool is_tick(const Point *points, int count, Rect box, bool is_filled) {
    if (!has_tick_size(box) || count < (is_filled ? MIN_FILLED_POINTS : 3)) return false;
    Point arm = {1, 0}, foot = {0, 0}, tip = {0, 1};
    for (int at = 0; at < count; at++) {
        Point p = share_of(points[at], box);
        if (p.x < arm.x) arm = p;
        if (p.y > foot.y) foot = p;
        if (p.y < tip.y) tip = p;
    }
    if (foot.x < MIN_FOOT || foot.x > MAX_FOOT || arm.y < MIN_ARM || arm.y > MAX_ARM || tip.x < 1 - MAX_TIP) return false;
    bool has_notch = false;
    for (int at = 0; at < count; at++) {
        Point p = share_of(points[at], box);
        if (least(distance_from_segment(p, arm, foot), distance_from_segment(p, foot, tip)) > MAX_TICK_STRAY) return false;
        has_notch |= fabs(p.x - foot.x) < MAX_TICK_STRAY / 2 && p.y < 1 - MAX_TICK_STRAY / 3;
    }
    /* A line that returns to where it began is a triangle. */
    return is_filled ? has_notch : fabs(points[0].x - points[count - 1].x) > width_of(box) / 2;
}

static void add_outline(List *marks, const Point *points, int count, bool is_filled, bool is_annotation) {
    if (count < 2) return;
    Rect box = box_of(points, count);
    Point first = points[0], last = points[count - 1];
    if (is_tick(points, count, box, is_filled)) {
        ADD(*marks, PenMark) = (PenMark){box, .is_tick = true, .is_annotation = is_annotation};
    } else if (!is_filled && is_straight(points, count)) {
        Rect chord = box_of((Point[]){first, last}, 2);
        ADD(*marks, PenMark) = (PenMark){chord, .rises = (last.x > first.x) == (last.y < first.y), .is_annotation = is_annotation};
    }
}

static Point mapped(float x, float y, Matrix m) { return (Point){m.a * x + m.c * y + m.e, m.b * x + m.d * y + m.f}; }

/* Adds the marks of a path that is no ruling. `bounds` are on the sheet. */
void add_pen_path(List *marks, Handle path, Rect bounds, Matrix to_sheet) {
    int is_filled = 0, is_stroked = 0;
    if (COUNT(*marks, PenMark) > MAX_MARKS) return;
    FPDFPath_GetDrawMode(path, &is_filled, &is_stroked);
    int count = FPDFPath_CountSegments(path), length = 0;
    if (count > MAX_PATH_POINTS || (is_filled && count > 2 && !(count >= MIN_FILLED_POINTS && has_tick_size(bounds)))) return;
    Matrix matrix = compose(matrix_of(path), to_sheet);
    Point points[MAX_PATH_POINTS];
    float width = 0;
    FPDFPageObj_GetStrokeWidth(path, &width);
    if (is_stroked && width * sqrt(fabs(matrix.a * matrix.d - matrix.b * matrix.c)) > MAX_PEN_PT) return;
    for (int at = 0; at < count; at++) {
        Handle segment = FPDFPath_GetPathSegment(path, at);
        if (length && FPDFPathSegment_GetType(segment) == SEGMENT_MOVETO) {
            if (is_filled) return;
            add_outline(marks, points, length, false, false), length = 0;
        }
        float x = 0, y = 0;
        FPDFPathSegment_GetPoint(segment, &x, &y);
        points[length++] = mapped(x, y, matrix);
    }
    add_outline(marks, points, length, is_filled && count > 2, false);
}

/* Notes the lines whose middle lies on a run of text. That of a large cross may lie between two of its lines. */
void meet_pen_marks(List *marks, Rect text) {
    for (int at = 0, count = COUNT(*marks, PenMark); at < count && count <= MAX_MARKS; at++) {
        PenMark *mark = &ITEMS(*marks, PenMark)[at];
        bool is_tall = height_of(mark->rect) > 2 * height_of(text);
        mark->meets_text |= is_tall ? width_of(text) > MIN_CROSSED_WIDTH * width_of(mark->rect) && holds_centre(mark->rect, text)
                                    : holds_centre(inset(text, -MAX_SPACE_PT), mark->rect);
    }
}

static void add_annotated(List *marks, const FS_POINTF *given, unsigned long count, Matrix to_sheet) {
    static Point points[MAX_INK_POINTS];
    if (count > MAX_INK_POINTS || COUNT(*marks, PenMark) > MAX_MARKS) return;
    for (unsigned long at = 0; at < count; at++) points[at] = mapped(given[at].x, given[at].y, to_sheet);
    add_outline(marks, points, (int)count, false, true);
}

/* Adds the marks of the page's annotations, and drops those of its paths that meet no text or are a drawing. */
void finish_pen_marks(List *marks, Page *page, Matrix to_sheet) {
    static FS_POINTF given[MAX_INK_POINTS];
    PenMark *all = ITEMS(*marks, PenMark);
    int kept = 0;
    for (int at = 0, count = COUNT(*marks, PenMark); at < count && count <= MAX_MARKS; at++)
        if (all[at].is_tick || all[at].meets_text) all[kept++] = all[at];
    marks->bytes = kept * sizeof(PenMark);
    for (int at = 0, count = FPDFPage_GetAnnotCount(page->page); at < count; at++) {
        if (!is_annotation_of(page, at, 1 << LINE_ANNOTATION | 1 << POLYLINE_ANNOTATION | 1 << INK_ANNOTATION)) continue;
        Handle annotation = FPDFPage_GetAnnot(page->page, at);
        if (!(FPDFAnnot_GetFlags(annotation) & ANNOTATION_UNSEEN)) {
            if (FPDFAnnot_GetLine(annotation, given, given + 1)) add_annotated(marks, given, 2, to_sheet);
            add_annotated(marks, given, FPDFAnnot_GetVertices(annotation, given, MAX_INK_POINTS), to_sheet);
            for (unsigned long path = 0, paths = FPDFAnnot_GetInkListCount(annotation); path < paths; path++)
                add_annotated(marks, given, FPDFAnnot_GetInkListPath(annotation, path, given, MAX_INK_POINTS), to_sheet);
        }
        FPDFPage_CloseAnnot(annotation);
    }
}
