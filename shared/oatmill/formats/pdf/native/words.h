/* What the steps that make words share. */
#pragma once

#include "reader.h"

typedef struct { Code code; Rect box; } Letter;

/* A word, or a part of one that is yet to be joined to the rest. */
typedef struct {
    Span text; /* in the list of codes that goes with the pieces */
    Rect box;
    double size, baseline;
    int setting;
    int next;         /* the position of the piece that goes on with its word, or -1 */
    Code script;      /* RAISED, LOWERED or 0 */
    bool is_attached; /* the page's text has no space before it */
    bool is_rest;     /* it is the `next` of another */
    bool is_level;    /* it is upright, and not of a scan's text layer, whose baselines waver */
} Piece;

/* In the words' text, these stand round a script, which Python then spells, and for a space within one. */
enum { RAISED = 1, LOWERED, SCRIPT_END, SCRIPT_SPACE };

/* right_to_left.c */
void put_in_writing_order(Letter *letters, int count);

/* scripts.c */
void move_late_scripts(const Code *codes, List *pieces);
void join_scripts(const Code *codes, Piece *pieces, int count);

/* fallback.c */
void join_fallback_letters(const Code *codes, Piece *pieces, int count);
