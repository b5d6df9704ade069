/* A word's letters, for the words that cannot be placed by their two ends. */
#pragma once

#include "reader.h"

typedef struct { Code code; Rect box; } Letter;

/* right_to_left.c */
void put_in_writing_order(Letter *letters, int count);
