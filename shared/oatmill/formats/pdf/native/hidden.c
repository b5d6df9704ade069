/* Which of a page's characters a reader cannot see. Only a clip's box settles that without a proof. */
#include <string.h>

#include "scene.h"

/* Of a letter's cell: if its clip leaves less, it cannot be read. */
static const double MIN_UNCLIPPED_SHARE = 0.4, MIN_SLIVER_SHARE = 0.05;
/* Of a layer's letters: if fewer have print at their places, it is no layer of this picture. */
static const double MIN_PRINTED_SHARE = 0.5;
/* PDFium drops a letter that lies within 0.07 em of the same one, drawn just before. */
static const double COPY_DISTANCE_EM = 0.075;
enum {
    MAX_COPY_DISTANCE = 5, /* PDFium drops a run that repeats one of so many before it */
    MAX_COPY_LETTERS = 7,  /* and a letter that repeats one of so many */
    MAX_TYPED_RUNS = 8,    /* after a hidden run, so many may still lose letters to it */
};
/* What became of a character, as in hidden.py. */
enum { SHOWN, UNCHECKED, SLIVER, ABSENT, SPECK, UNINKED, PAINTED_OVER };
enum { FATES, HIDDEN_RUNS, TYPED_RUNS, SHIFTS, OVERLAPS };

/* Leaving a stencil out of a proof would not take away what is painted through it. */
static bool is_doubted(const Scene *scene, const Run *run) {
    if (run->is_stencil) return false;
    return run->is_scan_layer ? scene->is_layer_on_trial || run->doubts & COVERED : run->doubts || run->may_stand_in;
}

static bool is_blank(Code code) { return code == ' ' || code == '\r' || code == '\n' || code == 0xA0; }

/* Gives each character its run's position, or -1, and each run the number of its letters as their `end`. */
static int *find_owners(Scene *scene, Text text) {
    Run *runs = ITEMS(scene->runs, Run);
    Index known = new_index(COUNT(scene->runs, Run));
    int *owners = malloc((text.length + 1) * sizeof(int)), *slot = NULL;
    if (!owners) abort();
    for (int at = 0; at < COUNT(scene->runs, Run); at++) {
        FIND(slot, known, mix(0, (uintptr_t)runs[at].handle), other, false)
        *slot = at + 1;
    }
    Handle last = known.slots; /* which is no object */
    for (int at = 0; at < text.length; at++) {
        owners[at] = -1;
        if (is_blank(text.codes[at])) continue;
        Handle handle = FPDFText_GetTextObject(scene->page->text_page, at);
        if (handle != last) FIND(slot, known, mix(0, (uintptr_t)handle), other, runs[other].handle == handle)
        last = handle;
        if ((owners[at] = *slot - 1) < 0) continue;
        Run *run = &runs[owners[at]];
        run->text = (Span){run->letters.end++ ? run->text.start : at, at + 1};
    }
    free(known.slots);
    return owners;
}

static bool is_same_place(Rect a, Rect b) { return area_of(shared_by(a, b)) > most(area_of(a), area_of(b)) / 2; }

/* A shadow, a halo or a repainted cell draws its text again, and the text page has only the first print. */
static void find_copies_of_runs(Scene *scene) {
    Run *runs = ITEMS(scene->runs, Run);
    for (int at = 0; at < COUNT(scene->runs, Run); at++)
        for (int other = at - 1; !runs[at].letters.end && other >= 0 && other >= at - MAX_COPY_DISTANCE; other--)
            if (is_same_place(runs[at].box, runs[other].box)) {
                runs[at].original = runs[other].original;
                runs[runs[at].original].has_copies = true;
                break;
            }
}

/* Tells whether two letters in a row are of one word to the eye. Some producers make a run of each letter. */
static bool continues(const Run *runs, int before, int own) {
    return before == own || (before >= 0 && before == own - 1 && (runs[before].doubts | runs[own].doubts) == FAINT &&
                             !memcmp(&runs[before].colour, &runs[own].colour, sizeof(Colour)));
}

/* Lists the letters of the runs that are in doubt, run by run. */
static void find_letters(Scene *scene, Text text) {
    int *owners = find_owners(scene, text), total = 0;
    Run *runs = ITEMS(scene->runs, Run);
    find_copies_of_runs(scene);
    for (int at = 1; at < text.length; at++) {
        int before = owners[at - 1], own = owners[at];
        if (before != own && continues(runs, before, own)) runs[before].doubts = runs[own].doubts = FAINT;
    }
    for (int at = 0; at < COUNT(scene->runs, Run); at++) {
        int count = is_doubted(scene, &runs[at]) ? runs[at].letters.end : 0;
        runs[at].letters = (Span){total, total}, total += count;
    }
    Letter *letters = grow(&scene->letters, total * sizeof(Letter));
    for (int at = 0; at < text.length; at++) {
        if (owners[at] < 0 || !is_doubted(scene, &runs[owners[at]])) continue;
        Run *run = &runs[owners[at]];
        Rect box = tight_box(scene->page, at), cell = loose_box(scene->page, at);
        if (area_of(shared_by(cell, run->box)) > 0) cell = shared_by(cell, run->box);
        bool starts_word = !at || !continues(runs, owners[at - 1], owners[at]);
        letters[run->letters.end++] = (Letter){at, owners[at], box, area_of(cell) > 0 ? cell : box, starts_word, false, WHOLE};
    }
    free(owners);
}

static double unclipped_share(const Run *run, const Letter *letter) {
    if (!area_of(letter->cell)) return touch(letter->cell, run->clip);
    return area_of(shared_by(letter->cell, run->clip)) / area_of(letter->cell);
}

static bool is_cut_off(const Run *run, const Letter *letter) {
    return run->doubts & CUT && !run->has_copies && !run->is_scan_layer && unclipped_share(run, letter) < MIN_UNCLIPPED_SHARE;
}

/* Settles the letters of a run that need no proof, and marks the rest. */
static void ask_for_proof(Scene *scene, const Run *run) {
    bool is_all_doubted = run->is_scan_layer ? scene->is_layer_on_trial
                                             : run->may_stand_in || run->doubts & ~(run->has_copies ? COVERED : COVERED | CUT);
    for (int at = run->letters.start; at < run->letters.end; at++) {
        Letter *letter = &ITEMS(scene->letters, Letter)[at];
        if (!holds_centre(scene->page->crop, letter->cell)) continue;
        if (is_cut_off(run, letter) || (run->doubts & TINY && !run->is_scan_layer)) {
            letter->ink = NONE;
        } else if (is_all_doubted || is_covered(run, letter)) {
            bool is_unpainted = run->doubts & UNPAINTED && !run->has_copies;
            letter->ink = is_unpainted ? NONE : area_of(letter->box) > 0 ? WHOLE : NO_OUTLINE;
            letter->needs_proof = is_unpainted ? run->may_stand_in || run->is_scan_layer : letter->ink == WHOLE;
        }
    }
}

static bool has_ink(const Scene *scene, Span letters, Ink ink) {
    for (int at = letters.start; at < letters.end; at++)
        if (ITEMS(scene->letters, Letter)[at].ink == ink) return true;
    return false;
}

/* A page may be all on one layer. So of the runs on a layer that raise no other doubt, the first is drawn
   alone, and the rest only if that one does not show. */
static bool prove(Scene *scene, Matrix to_display) {
    Run *runs = ITEMS(scene->runs, Run);
    bool could = true;
    for (int pass = 0; pass < 2 && could; pass++) {
        for (int at = 0; at < COUNT(scene->letters, Letter); at++) ITEMS(scene->letters, Letter)[at].needs_proof = false;
        for (int at = 0, sample = -1; at < COUNT(scene->runs, Run); at++) {
            if (runs[at].letters.start == runs[at].letters.end) continue;
            bool is_only_layered = runs[at].doubts == LAYERED && !runs[at].may_stand_in && holds(scene->page->crop, runs[at].box);
            bool follows = is_only_layered && sample >= 0 && runs[sample].layer == runs[at].layer;
            if (is_only_layered && !follows) sample = at;
            if (pass ? follows && !has_ink(scene, runs[sample].letters, WHOLE) : !follows) ask_for_proof(scene, &runs[at]);
        }
        could = draw_proofs(scene, to_display);
    }
    return could;
}

static int fate_of_unseen(const Run *run, const Letter *letter) {
    if (is_cut_off(run, letter)) return unclipped_share(run, letter) >= MIN_SLIVER_SHARE ? SLIVER : ABSENT;
    if (is_covered(run, letter) || run->is_under_picture) return PAINTED_OVER;
    return run->doubts & (FAINT | UNPAINTED) ? UNINKED : run->doubts & TINY ? SPECK : ABSENT;
}

/* An edge may hide part of a word. Without one, a word shows if any of its letters does. */
static void settle_word(const Scene *scene, Span word, unsigned char *fates) {
    bool shows = has_ink(scene, word, WHOLE) || has_ink(scene, word, PART) || !has_ink(scene, word, NONE);
    for (int at = word.start; at < word.end; at++) {
        const Letter *letter = &ITEMS(scene->letters, Letter)[at];
        const Run *run = &ITEMS(scene->runs, Run)[letter->run];
        bool has_edge = is_cut_off(run, letter) || is_covered(run, letter) || run->doubts & MASKED;
        if (!shows || (has_edge && letter->ink == NONE)) fates[letter->index] = (unsigned char)fate_of_unseen(run, letter);
    }
}

/* A remnant is as good as gone beside letters that are. If some of each letter shows, as under a broad
   strike, the run can still be read. */
static void settle_remnants(Scene *scene, const Run *run) {
    bool has_unseen = has_ink(scene, run->letters, NONE);
    for (int at = run->letters.start; has_unseen && at < run->letters.end; at++) {
        Letter *letter = &ITEMS(scene->letters, Letter)[at];
        if (letter->ink == PART && (is_covered(run, letter) || run->doubts & MASKED)) letter->ink = NONE;
    }
}

/* An OCR program misplaces some words and reads specks as others, so a layer stands or falls as a whole. */
static void settle_layer(Scene *scene) {
    Letter *letters = ITEMS(scene->letters, Letter), *end = letters + COUNT(scene->letters, Letter);
    const Run *runs = ITEMS(scene->runs, Run);
    int all = 0, printed = 0;
    for (Letter *letter = letters; letter < end; letter++)
        if (runs[letter->run].is_scan_layer) all++, printed += letter->ink == WHOLE;
    for (Letter *letter = letters; printed >= MIN_PRINTED_SHARE * all && letter < end; letter++)
        if (runs[letter->run].is_scan_layer && !is_covered(&runs[letter->run], letter)) letter->ink = WHOLE;
}

static void settle(Scene *scene, bool could_prove, unsigned char *fates) {
    Letter *letters = ITEMS(scene->letters, Letter);
    int count = COUNT(scene->letters, Letter);
    for (int at = 0; at < count && !could_prove; at++) {
        if (!letters[at].needs_proof) continue;
        letters[at].ink = WHOLE;
        if (ITEMS(scene->runs, Run)[letters[at].run].doubts & COVERED) fates[letters[at].index] = UNCHECKED;
    }
    if (scene->is_layer_on_trial) settle_layer(scene);
    for (int at = 0; at < COUNT(scene->runs, Run); at++) settle_remnants(scene, &ITEMS(scene->runs, Run)[at]);
    for (int start = 0, end = 1; end <= count; end++)
        if (end == count || letters[end].starts_word) settle_word(scene, (Span){start, end}, fates), start = end;
}

static int count_hidden(const Scene *scene, const Run *run, const unsigned char *fates) {
    int count = 0;
    for (int at = run->letters.start; at < run->letters.end; at++) count += fates[ITEMS(scene->letters, Letter)[at].index] >= SLIVER;
    return count;
}

/* Tells whether a run has a gap right where one of the last letters of an earlier run is. */
static bool has_gap_on(const Scene *scene, const Run *run, const Run *old) {
    for (int at = (int)most(old->letters.start, old->letters.end - MAX_COPY_LETTERS); at < old->letters.end; at++) {
        Rect cell = ITEMS(scene->letters, Letter)[at].cell;
        bool is_gap = holds_centre(run->box, cell);
        for (int own = run->text.start; is_gap && own < run->text.end; own++) is_gap = !holds_centre(loose_box(scene->page, own), cell);
        if (is_gap) return true;
    }
    return false;
}

/* Gives the runs that are typed right on a hidden one, and for each a shift that takes it off its baseline. */
static void find_typed_runs(const Scene *scene, int hidden, List *results) {
    const Run *runs = ITEMS(scene->runs, Run);
    Matrix old = matrix_of(runs[hidden].handle);
    for (int at = hidden + 1; at < COUNT(scene->runs, Run) && at <= hidden + MAX_TYPED_RUNS; at++) {
        if (runs[at].original != at || !touch(runs[at].box, runs[hidden].box) || !has_gap_on(scene, &runs[at], &runs[hidden]) ||
            FPDFTextObj_GetFont(runs[at].handle) != FPDFTextObj_GetFont(runs[hidden].handle))
            continue;
        Matrix m = matrix_of(runs[at].handle);
        float size = 0;
        FPDFTextObj_GetFontSize(runs[at].handle, &size);
        double rise = (m.a * (m.f - old.f) - m.b * (m.e - old.e)) / (m.a * m.d - m.b * m.c) / size;
        if (!(fabs(rise) < COPY_DISTANCE_EM)) continue;
        double shift = ((rise < 0 ? -COPY_DISTANCE_EM : COPY_DISTANCE_EM) - rise) * size;
        ADD(results[TYPED_RUNS], Handle) = runs[at].handle;
        ADD(results[SHIFTS], double) = m.c * shift;
        ADD(results[SHIFTS], double) = m.d * shift;
    }
}

static bool may_meet_another(Scene *scene, int run) {
    const Run *runs = ITEMS(scene->runs, Run);
    for (int at = 0; at < COUNT(scene->runs, Run); at++, scene->steps++)
        if (is_overworked(scene) || (at != run && area_of(shared_by(runs[at].box, runs[run].box)) > 0)) return true;
    return false;
}

/* Gives each character's fate, the runs that are hidden whole, those typed on hidden ones, and an item if hidden
   text may overlap other text; or nothing at all if no run is in doubt. */
EXPORT void find_hidden(Page *page, const Code *codes, int length, const Matrix *to_display, int has_layered_forms,
                        double user_unit) {
    List *results = fresh_results(page);
    Scene scene = {.page = page, .has_layered_forms = has_layered_forms, .user_unit = user_unit};
    read_scene(&scene);
    if (scene.runs.bytes) compare_with_paints(&scene);
    const Run *runs = ITEMS(scene.runs, Run);
    bool has_doubt = false;
    for (int at = 0; at < COUNT(scene.runs, Run); at++) has_doubt |= is_doubted(&scene, &runs[at]);
    if (has_doubt) {
        unsigned char *fates = memset(grow(&results[FATES], length), SHOWN, length);
        find_letters(&scene, (Text){codes, length});
        settle(&scene, prove(&scene, *to_display), fates);
        for (int at = 0; at < COUNT(scene.runs, Run); at++) {
            int hidden = count_hidden(&scene, &runs[at], fates);
            if (hidden && hidden == runs[at].letters.end - runs[at].letters.start) ADD(results[HIDDEN_RUNS], Handle) = runs[at].handle;
            if (!hidden || !may_meet_another(&scene, at)) continue;
            ADD(results[OVERLAPS], bool) = true;
            find_typed_runs(&scene, at, results);
        }
    }
    release_scene(&scene);
}
