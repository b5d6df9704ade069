/* Hebrew and Arabic words whose letters PDFium leaves as they were drawn, from left to right. */
#include <string.h>

#include "words.h"

typedef struct { double left; int place; Letter letter; } Sign;

static int from_the_right(const void *one, const void *other) {
    const Sign *a = one, *b = other;
    return a->left > b->left ? -1 : a->left < b->left ? 1 : a->place - b->place;
}

/* Puts the signs around letters `first` to `last` on their sides, wherever PDFium has listed them. */
static void sort_signs(Letter *letters, int count, int first, int last, double left) {
    List list = {0};
    int before = 0, length = last + 1 - first;
    for (int at = 0; at < count; at++) {
        if (at >= first && at <= last) continue;
        double edge = isnan(letters[at].box.left) ? 0 : letters[at].box.left;
        ADD(list, Sign) = (Sign){edge, at, letters[at]};
        before += edge > left;
    }
    if (!list.data) return;
    qsort(list.data, COUNT(list, Sign), sizeof(Sign), from_the_right);
    memmove(letters + before, letters + first, length * sizeof(Letter));
    for (int at = 0; at < COUNT(list, Sign); at++) letters[at < before ? at : at + length] = ITEMS(list, Sign)[at].letter;
    release(&list);
}

/* Turns the letters of an upright word round, if their places show that they run the wrong way. */
void put_in_writing_order(Letter *letters, int count) {
    int first = -1, last = -1;
    bool is_mixed = false;
    for (int at = 0; at < count; at++) {
        if (is(letters[at].code, RIGHT_TO_LEFT)) first = first < 0 ? at : first, last = at;
        else is_mixed |= is(letters[at].code, ALNUM);
    }
    if (first == last) return;
    Rect start = letters[first].box;
    if (letters[last].box.left <= (start.left + start.right) / 2) return;
    for (int low = first, high = last; low < high; low++, high--) {
        Letter letter = letters[low];
        letters[low] = letters[high], letters[high] = letter;
    }
    if (!is_mixed) sort_signs(letters, count, first, last, start.left);
}
