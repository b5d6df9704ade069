/* Superscripts and subscripts, which become part of the word that they stand beside. */
#include <string.h>

#include "words.h"

/* All are in ems of the text beside the script. A drop capital is larger, and a fraction's parts further off. */
static const double MIN_SIZE = 0.45, MAX_SIZE = 0.92;
static const double MIN_RISE = 0.14, MAX_RISE = 0.75, MIN_DROP = 0.06, MAX_DROP = 0.5;
/* Type of the same size is a script only if it is this far off the baseline, touches its word and is short. */
static const double MIN_SHIFT_OF_SAME_SIZE = 0.22;
/* A script may stand a space away from its word, or be set back over it. What is closer than a thin space touches. */
static const double MAX_GAP = 0.36, MAX_OVERLAP = 0.3, MAX_TOUCHING = 0.13;
/* A longer stretch of small type is other text, on another baseline. */
enum { MAX_LETTERS = 24, MAX_LETTERS_OF_SAME_SIZE = 4, MAX_LETTERS_BEFORE_WORD = 8 };

static int length_of(Piece piece) { return piece.text.end - piece.text.start; }

static bool stands_after(Piece before, Piece after, double em, double reach) {
    double gap = after.box.left - before.box.right;
    return before.is_level && after.is_level && gap <= reach * em && gap >= -MAX_OVERLAP * em;
}

/* Returns RAISED or LOWERED if a piece's size and height make it a script of `base`, or else 0. */
static Code script_of(const Code *codes, Piece piece, Piece base) {
    double size = piece.size / base.size, rise = (base.baseline - piece.baseline) / base.size;
    if (!piece.is_level || size < MIN_SIZE || size > 1.02) return 0;
    if (size > MAX_SIZE) {
        bool is_plain = is(codes[piece.text.start], DIGIT) && is(codes[base.text.end - 1], ALNUM);
        if (!is_plain || !piece.is_attached || length_of(piece) > MAX_LETTERS_OF_SAME_SIZE) return 0;
        if (fabs(rise) < MIN_SHIFT_OF_SAME_SIZE) return 0;
    }
    return rise >= MIN_RISE && rise <= MAX_RISE ? RAISED : rise <= -MIN_DROP && rise >= -MAX_DROP ? LOWERED : 0;
}

/* Returns the end of the pieces that are set as `first` is, or 0 if they are too long for a script. */
static int end_of_stretch(const Piece *pieces, int first, int count, int most_letters) {
    int end = first + 1, letters = length_of(pieces[first]);
    for (; end < count && letters <= most_letters; letters += length_of(pieces[end++])) {
        Piece piece = pieces[end], model = pieces[first];
        bool is_alike = fabs(piece.baseline - model.baseline) < MIN_DROP * model.size && piece.size <= 1.05 * model.size;
        if (!is_alike || !stands_after(pieces[end - 1], piece, model.size, 2 * MAX_GAP)) break;
    }
    return letters <= most_letters ? end : 0;
}

static void join_to_last(Piece *pieces, int at) { pieces[at - 1].next = at, pieces[at].is_rest = true; }

static void mark(Piece *pieces, int first, int end, Code script) {
    for (int at = first; at < end; at++) {
        pieces[at].script = script;
        if (at > first) join_to_last(pieces, at);
    }
}

/* Marks the scripts that follow `pieces[at]`, one of which may stand under the other, and returns their end. */
static int mark_after(const Code *codes, Piece *pieces, int at, int count) {
    Piece base = pieces[at];
    int end = at + 1;
    while (end < count) {
        Code script = script_of(codes, pieces[end], base);
        bool is_stacked = end > at + 1 && stands_after(base, pieces[end], base.size, MAX_GAP);
        if (!script || !(is_stacked || stands_after(pieces[end - 1], pieces[end], base.size, MAX_GAP))) break;
        int stop = end_of_stretch(pieces, end, count, MAX_LETTERS);
        if (!stop) break;
        bool touches = is_stacked || stands_after(pieces[end - 1], pieces[end], base.size, MAX_TOUCHING);
        bool begins_word = stop < count && stands_after(pieces[stop - 1], pieces[stop], base.size, MAX_TOUCHING) &&
                           is(codes[pieces[stop].text.start], ALNUM);
        /* Apart from its word, small type is a script only if it is raised, and does not begin the next word. */
        if (!touches && !pieces[end].is_attached && (script == LOWERED || begins_word)) break;
        mark(pieces, end, stop, script);
        if (touches || pieces[end].is_attached) join_to_last(pieces, end);
        end = stop;
    }
    return end;
}

/* Marks a raised stretch before a word, as a footnote's number or an isotope's mass is, and returns its end. */
static int mark_before(const Code *codes, Piece *pieces, int at, int count) {
    int end = end_of_stretch(pieces, at, count, MAX_LETTERS_BEFORE_WORD);
    if (!end || end == count || pieces[at].size > MAX_SIZE * pieces[end].size) return at;
    if (!stands_after(pieces[end - 1], pieces[end], pieces[end].size, MAX_GAP)) return at;
    if (script_of(codes, pieces[at], pieces[end]) != RAISED) return at;
    mark(pieces, at, end, RAISED);
    return end;
}

/* Marks the scripts, and links each to the words that it touches. Parts that turn out to be none are rejoined. */
void join_scripts(const Code *codes, Piece *pieces, int count) {
    for (int at = 0; at < count; at = mark_after(codes, pieces, at, count)) {
        if (!pieces[at].is_attached || pieces[at - 1].script) at = mark_before(codes, pieces, at, count);
        if (!at) continue;
        Piece before = pieces[at - 1], piece = pieces[at];
        /* Digits on two baselines are two numbers, whatever else they are. */
        bool are_digits = is(codes[before.text.end - 1], DIGIT) && is(codes[piece.text.start], DIGIT);
        bool is_near = fabs(piece.baseline - before.baseline) < MAX_RISE * most(piece.size, before.size);
        if (before.script ? is_near && stands_after(before, piece, piece.size, MAX_TOUCHING)
                          : piece.is_attached && !are_digits &&
                                (!piece.is_level || (is_near && stands_after(before, piece, most(piece.size, before.size), MAX_GAP))))
            join_to_last(pieces, at);
    }
}

/* Returns the size that most pieces have, if any does. */
static double usual_size(const Piece *pieces, int count) {
    double size = 0;
    for (int at = 0, lead = 0; at < count; at++) {
        if (!lead) size = pieces[at].size;
        lead += pieces[at].size == size ? 1 : -1;
    }
    return size;
}

/* Moves each script that was drawn after the rest of the page, as browsers do, to behind the word that it touches. */
void move_late_scripts(const Code *codes, List *list) {
    enum { MAX_LATE_SCRIPTS = 300 };
    Piece *pieces = ITEMS(*list, Piece), stretch[MAX_LETTERS_BEFORE_WORD];
    int count = COUNT(*list, Piece), tries = 0;
    double largest = MAX_SIZE * usual_size(pieces, count), lowest = -INFINITY;
    for (int at = 1; at < count && tries < MAX_LATE_SCRIPTS; at++) {
        Piece piece = pieces[at], before = pieces[at - 1];
        lowest = most(lowest, before.baseline);
        bool is_late = piece.baseline < lowest - piece.size || piece.box.right < before.box.left;
        if (piece.size > largest || !is_late || stands_after(before, piece, before.size, 2 * MAX_GAP)) continue;
        int end = end_of_stretch(pieces, at, count, MAX_LETTERS_BEFORE_WORD), base = at - 2;
        if (!end) continue;
        for (tries++; base >= 0; base--)
            if (stands_after(pieces[base], piece, pieces[base].size, MAX_TOUCHING) && script_of(codes, piece, pieces[base])) break;
        if (base < 0) continue;
        memcpy(stretch, pieces + at, (end - at) * sizeof(Piece));
        memmove(pieces + base + 1 + (end - at), pieces + base + 1, (at - base - 1) * sizeof(Piece));
        memcpy(pieces + base + 1, stretch, (end - at) * sizeof(Piece));
        at = end - 1;
    }
}
