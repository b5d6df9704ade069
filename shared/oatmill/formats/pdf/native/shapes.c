#include "shapes.h"

/* A quarter circle in this many chords strays by half a percent of its radius. */
enum { CHORDS = 8 };

static void add_curve(List *vertices, const Vertex controls[3]) {
    Vertex from = LAST(*vertices, Vertex);
    for (int step = 1; step <= CHORDS; step++) {
        double t = (double)step / CHORDS, s = 1 - t, a = s * s * s, b = 3 * s * s * t, c = 3 * s * t * t, d = t * t * t;
        double x = a * from.x + b * controls[0].x + c * controls[1].x + d * controls[2].x;
        double y = a * from.y + b * controls[0].y + c * controls[1].y + d * controls[2].y;
        ADD(*vertices, Vertex) = (Vertex){x, y, false};
    }
}

/* Traces one of a clip's paths or, if `index` is negative, a path object. */
static void trace(Shape *shape, Handle source, int index, Matrix to_user) {
    int count = index < 0 ? FPDFPath_CountSegments(source) : FPDFClipPath_CountPathSegments(source, index);
    Vertex controls[3];
    shape->vertices.bytes = 0, shape->box = NOWHERE;
    for (int at = 0, waiting = 0; at < count; at++) {
        Handle segment = index < 0 ? FPDFPath_GetPathSegment(source, at) : FPDFClipPath_GetPathSegment(source, index, at);
        int kind = at ? FPDFPathSegment_GetType(segment) : SEGMENT_MOVETO;
        float x = 0, y = 0;
        FPDFPathSegment_GetPoint(segment, &x, &y);
        Rect point = transform((Rect){x, y, x, y}, to_user);
        Vertex vertex = {point.left, point.top, kind == SEGMENT_MOVETO};
        shape->box = around(shape->box, point);
        if (kind != SEGMENT_BEZIERTO) {
            ADD(shape->vertices, Vertex) = vertex, waiting = 0;
            continue;
        }
        controls[waiting++] = vertex;
        if (waiting == 3) add_curve(&shape->vertices, controls), waiting = 0;
    }
}

/* Traces a path object, unless the shape already is that one. `to_user` maps from the object's form. */
void trace_path(Shape *shape, Handle path, Matrix to_user) {
    Handle first = FPDFPath_GetPathSegment(path, 0);
    if (!first || first != shape->first_segment) trace(shape, path, -1, compose(matrix_of(path), to_user));
    shape->first_segment = first;
}

/* Does the same for one of a clip's paths. */
void trace_clip(Shape *shape, Handle clip, int index, Matrix to_user) {
    Handle first = FPDFClipPath_GetPathSegment(clip, index, 0);
    if (!first || first != shape->first_segment) trace(shape, clip, index, to_user);
    shape->first_segment = first;
}

/* Is positive to the left of the line from `a` to `b`, and negative to its right. */
static double turn(Vertex a, Vertex b, double x, double y) { return (b.x - a.x) * (y - a.y) - (b.y - a.y) * (x - a.x); }

static bool cuts(Vertex a, Vertex b, Rect r) {
    if (!touch(r, (Rect){least(a.x, b.x), least(a.y, b.y), most(a.x, b.x), most(a.y, b.y)})) return false;
    int corners_to_left = (turn(a, b, r.left, r.top) > 0) + (turn(a, b, r.right, r.top) > 0) +
                          (turn(a, b, r.left, r.bottom) > 0) + (turn(a, b, r.right, r.bottom) > 0);
    return corners_to_left % 4 != 0;
}

/* Where the two rules for filling a path disagree, the answer is ACROSS, which settles nothing. */
Side side_of(const Shape *shape, Rect rect) {
    const Vertex *vertices = ITEMS(shape->vertices, Vertex);
    int count = COUNT(shape->vertices, Vertex), winding = 0;
    for (int at = 0, start = 0; at < count; at++) {
        if (vertices[at].starts_outline) start = at;
        Vertex a = vertices[at], b = vertices[at + 1 < count && !vertices[at + 1].starts_outline ? at + 1 : start];
        if (cuts(a, b, rect)) return ACROSS;
        bool rises = a.y <= rect.top && rect.top < b.y, falls = b.y <= rect.top && rect.top < a.y;
        if (rises || falls) winding += rises ? turn(a, b, rect.left, rect.top) > 0 : -(turn(a, b, rect.left, rect.top) < 0);
    }
    return winding % 2 ? INSIDE : winding ? ACROSS : OUTSIDE;
}
