/* The outlines of paths and clip paths, and where a rectangle lies in relation to them. */
#pragma once

#include "reader.h"

typedef struct { double x, y; bool starts_outline; } Vertex;

/* A path in user coordinates, its curves made straight. */
typedef struct {
    Handle first_segment; /* tells one path from another: objects under one clip share its segments */
    Rect box;
    List vertices;
} Shape;

typedef enum { OUTSIDE, INSIDE, ACROSS } Side;

void trace_path(Shape *shape, Handle path, Matrix to_user);
void trace_clip(Shape *shape, Handle clip, int index, Matrix to_user);
Side side_of(const Shape *shape, Rect rect);
