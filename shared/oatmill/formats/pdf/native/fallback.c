/* Letters that a second font draws, after the rest of their line, into the gaps that the first font left. */
#include "words.h"

/* In ems: less than the thinnest space, and than any step between baselines. */
static const double MAX_TOUCHING = 0.1;
/* So many pieces back, the first font's are looked for: those of a few lines. */
enum { MAX_LETTERS = 4, MAX_REACH = 200 };

static bool may_be_fallback(const Code *codes, Piece piece) {
    if (!piece.is_level || piece.script || piece.is_rest || piece.next >= 0) return false;
    if (piece.text.end - piece.text.start > MAX_LETTERS) return false;
    for (int at = piece.text.start; at < piece.text.end; at++)
        if (codes[at] < 0x80 || codes[at] >= FIRST_IDEOGRAPH || !is(codes[at], ALNUM | MARK) || is(codes[at], RIGHT_TO_LEFT))
            return false;
    return true;
}

static bool goes_on(Piece before, Piece after) {
    double reach = MAX_TOUCHING * before.size;
    return fabs(after.box.left - before.box.right) < reach && fabs(after.baseline - before.baseline) < reach &&
           before.setting != after.setting && before.is_level && after.is_level && before.next < 0 && !after.is_rest &&
           before.box.left < after.box.left;
}

/* Links each such piece to those that it touches. */
void join_fallback_letters(const Code *codes, Piece *pieces, int count) {
    for (int at = 1; at < count; at++) {
        if (!may_be_fallback(codes, pieces[at])) continue;
        for (int other = at > MAX_REACH ? at - MAX_REACH : 0; other < at; other++) {
            if (goes_on(pieces[other], pieces[at])) pieces[other].next = at, pieces[at].is_rest = true;
            else if (goes_on(pieces[at], pieces[other])) pieces[at].next = other, pieces[other].is_rest = true;
        }
    }
}
