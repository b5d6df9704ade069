/* Text that is printed again over itself, as fake bold or a shadow. */
#include <string.h>

#include "reader.h"

/* A copy is off by a hair. Real neighbours, even 'll', are a whole letter apart. */
static const double MAX_OFFSET_OF_SIZE = 0.2;
/* This weighs y against x, so that neither a row nor a column of equal texts sorts into one clump. */
static const double SLANT = 3.7;
/* A print is compared with this many before it, which keeps a heap of equal texts linear. */
enum { MAX_LOOK_BACK = 8 };

typedef struct { double place; int print, next; } Entry;

static int by_place(const void *one, const void *other) {
    const Entry *a = one, *b = other;
    return a->place < b->place ? -1 : a->place > b->place ? 1 : a->print - b->print;
}

static bool same_text(const Code *codes, Span a, Span b) {
    int length = a.end - a.start;
    return length == b.end - b.start && !memcmp(codes + a.start, codes + b.start, length * sizeof(Code));
}

/* `entries` are the prints of one text. Sorted along a slanted axis, copies are next to each other. */
static void mark_among(Print *prints, Entry *entries, int count) {
    qsort(entries, count, sizeof(Entry), by_place);
    for (int at = 1; at < count; at++) {
        Print *print = &prints[entries[at].print];
        double offset = MAX_OFFSET_OF_SIZE * print->size;
        for (int before = at - 1; before >= 0 && before >= at - MAX_LOOK_BACK; before--) {
            if (entries[at].place - entries[before].place > offset * (1 + SLANT)) break;
            Print *other = &prints[entries[before].print];
            if (fabs(other->x - print->x) <= offset && fabs(other->y - print->y) <= offset)
                (print > other ? print : other)->is_copy = true;
        }
    }
}

/* Marks the prints that repeat an earlier one in its place. */
void mark_copies(const Code *codes, Print *prints, int count) {
    List chained = {0}, alike = {0};
    Index texts = new_index(count);
    for (int at = 0; at < count; at++) {
        Print print = prints[at];
        uint64_t hash = 0;
        for (int letter = print.text.start; letter < print.text.end; letter++) hash = mix(hash, codes[letter]);
        int *slot;
        FIND(slot, texts, hash, other, same_text(codes, prints[other].text, print.text))
        double place = print.x + SLANT * print.y;
        ADD(chained, Entry) = (Entry){isnan(place) ? 0 : place, at, *slot - 1};
        *slot = at + 1;
    }
    const Entry *entries = ITEMS(chained, Entry);
    for (uint64_t slot = 0; slot <= texts.mask; slot++) {
        int last = texts.slots[slot] - 1;
        if (last < 0 || entries[last].next < 0) continue;
        alike.bytes = 0;
        for (int at = last; at >= 0; at = entries[at].next) ADD(alike, Entry) = entries[at];
        mark_among(prints, ITEMS(alike, Entry), COUNT(alike, Entry));
    }
    free(texts.slots);
    release(&chained);
    release(&alike);
}

/* Gives the positions of the copies among words that Python has placed: x, y and size are in `places`. */
EXPORT void find_copies(Page *page, const Code *codes, const int *ends, const double *places, int count) {
    List *results = fresh_results(page);
    Print *prints = grow(&results[1], count * sizeof(Print));
    for (int at = 0; at < count; at++, places += 3)
        prints[at] = (Print){{at ? ends[at - 1] : 0, ends[at]}, places[0], places[1], places[2], false};
    mark_copies(codes, prints, count);
    for (int at = 0; at < count; at++)
        if (prints[at].is_copy) ADD(results[0], int) = at;
}
