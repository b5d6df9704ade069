/* Rectangles and affine maps, laid out and rounded as in geometry.py. */
#pragma once

#include <math.h>
#include <stdbool.h>

#include "pdfium.h"

/* In user coordinates y grows upwards, so `top` is there the lower edge: it is always the lesser y. */
typedef struct { double left, top, right, bottom; } Rect;
typedef struct { double a, b, c, d, e, f; } Matrix;

static const Matrix IDENTITY = {1, 0, 0, 1, 0, 0};
static const Rect EVERYWHERE = {-INFINITY, -INFINITY, INFINITY, INFINITY};
static const Rect NOWHERE = {INFINITY, INFINITY, -INFINITY, -INFINITY};

static inline double least(double a, double b) { return b < a ? b : a; }
static inline double most(double a, double b) { return b > a ? b : a; }
static inline double width_of(Rect r) { return r.right - r.left; }
static inline double height_of(Rect r) { return r.bottom - r.top; }

static inline Matrix matrix_of(Handle object) {
    FS_MATRIX m = {1, 0, 0, 1, 0, 0};
    FPDFPageObj_GetMatrix(object, &m);
    return (Matrix){m.a, m.b, m.c, m.d, m.e, m.f};
}

static inline Matrix compose(Matrix m, Matrix then) {
    return (Matrix){
        m.a * then.a + m.b * then.c, m.a * then.b + m.b * then.d,
        m.c * then.a + m.d * then.c, m.c * then.b + m.d * then.d,
        m.e * then.a + m.f * then.c + then.e, m.e * then.b + m.f * then.d + then.f,
    };
}

/* Returns the upright rectangle around a mapped one. */
static inline Rect transform(Rect r, Matrix m) {
    return (Rect){
        m.a * (m.a >= 0 ? r.left : r.right) + m.c * (m.c >= 0 ? r.top : r.bottom) + m.e,
        m.b * (m.b >= 0 ? r.left : r.right) + m.d * (m.d >= 0 ? r.top : r.bottom) + m.f,
        m.a * (m.a >= 0 ? r.right : r.left) + m.c * (m.c >= 0 ? r.bottom : r.top) + m.e,
        m.b * (m.b >= 0 ? r.right : r.left) + m.d * (m.d >= 0 ? r.bottom : r.top) + m.f,
    };
}

static inline Rect around(Rect a, Rect b) {
    return (Rect){least(a.left, b.left), least(a.top, b.top), most(a.right, b.right), most(a.bottom, b.bottom)};
}

static inline Rect shared_by(Rect a, Rect b) {
    return (Rect){most(a.left, b.left), most(a.top, b.top), least(a.right, b.right), least(a.bottom, b.bottom)};
}

static inline double area_of(Rect r) { return width_of(r) > 0 && height_of(r) > 0 ? width_of(r) * height_of(r) : 0; }

/* Moves each side inwards, by at most a third of the way across. A negative margin moves them outwards. */
static inline Rect inset(Rect r, double margin) {
    double x = least(margin, width_of(r) / 3), y = least(margin, height_of(r) / 3);
    return (Rect){r.left + x, r.top + y, r.right - x, r.bottom - y};
}

static inline bool touch(Rect a, Rect b) {
    return a.left <= b.right && b.left <= a.right && a.top <= b.bottom && b.top <= a.bottom;
}

static inline bool holds(Rect outer, Rect r) {
    return r.left >= outer.left && r.right <= outer.right && r.top >= outer.top && r.bottom <= outer.bottom;
}

static inline bool holds_centre(Rect outer, Rect inner) {
    double x = (inner.left + inner.right) / 2, y = (inner.top + inner.bottom) / 2;
    return outer.left <= x && x <= outer.right && outer.top <= y && y <= outer.bottom;
}
