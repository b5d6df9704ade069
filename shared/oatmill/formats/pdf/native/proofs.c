/* Drawing the letters that are in doubt. A letter shows if the page looks different without it. */
#include <string.h>

#include "scene.h"

/* Pixels to a point: the stems of small print are a pixel wide. */
static const double SCALE = 2.0, MAX_PIXELS = 4e6;
/* Drawing so many square points more costs less than drawing another place. */
static const double MAX_SPARE_AREA = 10000;
/* Decoding a picture of more pixels would cost a page much of its time and memory. */
static const double MAX_PICTURE_PIXELS = 64e6;
/* Of a letter's width and of its height: a smaller remnant, such as a descender, cannot be read. */
static const double MIN_READABLE_SHARE = 0.4;
/* A cover's own edge is no print. */
static const double COVER_EDGE_PT = 1.0;
enum {
    MAX_PLACES = 3, /* parts of the page that are drawn apart */
    MAX_PROOFS = 3, /* of each, beside the one without the text in doubt */
    MIN_PRINT_CONTRAST = 48, /* of 255: more than the grain of scanned paper, and less than faded print */
    MIN_BROAD_PIXELS = 5,    /* rounding moves a thinner glyph by much of its own breadth */
    CHANNELS = 4,
    BITMAP_BGRX = 3,
    RENDER_ANNOTATIONS = 1,
};

typedef struct { int left, top, right, bottom; } Pixels;
typedef struct {
    Scene *scene;
    int place;
    FS_MATRIX from_display;
    Matrix from_user;
    int width, height;
    unsigned char *without, *with;
} Proof;

static int within(double at, int limit) { return at > 0 ? (int)least(at, limit) : 0; }

/* Returns the pixels of a box, less a margin that a neighbour's ink may reach, if the box can spare it. */
static Pixels pixels_in(const Proof *p, Rect box) {
    box = transform(box, p->from_user);
    double x = width_of(box) >= MIN_BROAD_PIXELS ? 1 : -0.5, y = height_of(box) >= MIN_BROAD_PIXELS ? 1 : -0.5;
    return (Pixels){
        within(floor(box.left + x), p->width), within(floor(box.top + y), p->height),
        within(ceil(box.right - x), p->width), within(ceil(box.bottom - y), p->height),
    };
}

static void draw(const Proof *p, unsigned char *pixels) {
    memset(pixels, 0xFF, (size_t)p->width * p->height * CHANNELS);
    Handle bitmap = FPDFBitmap_CreateEx(p->width, p->height, BITMAP_BGRX, pixels, p->width * CHANNELS);
    if (!bitmap) abort();
    FS_RECTF all = {0, 0, (float)p->width, (float)p->height};
    int flags = p->scene->has_covering_annotation ? RENDER_ANNOTATIONS : 0;
    FPDF_RenderPageBitmapWithMatrix(bitmap, p->scene->page->page, &p->from_display, &all, flags);
    FPDFBitmap_Destroy(bitmap);
}

/* Leaves out the runs of all proofs but one, and if asked all other text too. Copies go with their originals. */
static void show_only(const Scene *scene, int proof, bool with_other_text) {
    const Run *runs = ITEMS(scene->runs, Run);
    for (int at = 0; at < COUNT(scene->runs, Run); at++) {
        int own = runs[runs[at].original].proof;
        FPDFPageObj_SetIsActive(runs[at].handle, own == NO_PROOF ? with_other_text : own == proof);
    }
}

/* Returns the proofs, as bits, that have a letter where this run has one, and adds `claim` to them there. */
static unsigned claim_pixels(const Proof *p, const Run *run, unsigned claim) {
    unsigned taken = 0;
    for (int at = run->letters.start; at < run->letters.end; at++) {
        Rect box = ITEMS(p->scene->letters, Letter)[at].box;
        Pixels in = pixels_in(p, box);
        for (int y = in.top; y < in.bottom; y++)
            for (int x = in.left; x < in.right; x++) taken |= p->with[y * p->width + x], p->with[y * p->width + x] |= claim;
    }
    return taken;
}

/* Puts runs that overlap in different proofs, so that neither is credited with the other's ink. */
static int share_out(const Proof *p) {
    int count = 0;
    memset(p->with, 0, (size_t)p->width * p->height);
    for (int at = 0; at < COUNT(p->scene->runs, Run); at++) {
        Run *run = &ITEMS(p->scene->runs, Run)[at];
        if (run->proof == NO_PROOF) continue;
        for (unsigned taken = claim_pixels(p, run, 0); taken & 1 && run->proof < MAX_PROOFS - 1; taken >>= 1) run->proof++;
        claim_pixels(p, run, 1u << run->proof);
        count = (int)most(count, run->proof + 1);
    }
    return count;
}

static int contrast(const unsigned char *a, const unsigned char *b) {
    int blue = abs(a[0] - b[0]), green = abs(a[1] - b[1]), red = abs(a[2] - b[2]), greater = blue > green ? blue : green;
    return red > greater ? red : greater;
}

static bool spans(double ink, int room) { return room <= MIN_BROAD_PIXELS || ink >= MIN_READABLE_SHARE * room; }

static Ink ink_in(const Proof *p, Pixels in) {
    Rect changed = NOWHERE;
    for (int y = in.top; y < in.bottom; y++)
        for (int x = in.left, at = (y * p->width + x) * CHANNELS; x < in.right; x++, at += CHANNELS)
            if (contrast(p->with + at, p->without + at) > MAX_UNSEEN_CONTRAST) changed = around(changed, (Rect){x, y, x + 1, y + 1});
    if (!area_of(changed)) return NONE;
    return spans(width_of(changed), in.right - in.left) && spans(height_of(changed), in.bottom - in.top) ? WHOLE : PART;
}

static bool has_print(const Proof *p, Pixels in) {
    for (int y = in.top; y < in.bottom; y++)
        for (int x = in.left; x < in.right; x++) {
            const unsigned char *first = p->without + (in.top * p->width + in.left) * CHANNELS;
            if (contrast(first, p->without + (y * p->width + x) * CHANNELS) >= MIN_PRINT_CONTRAST) return true;
        }
    return false;
}

static void compare_letters(const Proof *p) {
    int count = share_out(p);
    show_only(p->scene, NO_PROOF, true);
    if (count) draw(p, p->without);
    for (int proof = 0; proof < count; proof++) {
        show_only(p->scene, proof, true);
        draw(p, p->with);
        for (int at = 0; at < COUNT(p->scene->letters, Letter); at++) {
            Letter *letter = &ITEMS(p->scene->letters, Letter)[at];
            if (letter->needs_proof && ITEMS(p->scene->runs, Run)[letter->run].proof == proof)
                letter->ink = ink_in(p, pixels_in(p, letter->box));
        }
    }
}

/* Credits a run's letters with the ink of the print that they stand for. They are not aligned with it letter by
   letter, so those under a cover are judged word by word, and the others all together. */
static void credit_with_print(const Proof *p, const Run *run) {
    Letter *letters = ITEMS(p->scene->letters, Letter);
    bool run_has_print = has_print(p, pixels_in(p, run->box));
    for (int start = run->letters.start, end; start < run->letters.end; start = end) {
        Rect word = letters[start].cell;
        for (end = start + 1; end < run->letters.end && !letters[end].starts_word; end++) word = around(word, letters[end].cell);
        Rect covered = shared_by(word, run->cover);
        bool has_covered_print = area_of(covered) > 0 && has_print(p, pixels_in(p, inset(covered, COVER_EDGE_PT)));
        for (Letter *letter = letters + start; letter < letters + end; letter++)
            if (letter->needs_proof && (is_covered(run, letter) ? has_covered_print : run_has_print)) letter->ink = WHOLE;
    }
}

static void look_for_print(const Proof *p) {
    bool is_drawn = false;
    for (int at = 0; at < COUNT(p->scene->runs, Run); at++) {
        const Run *run = &ITEMS(p->scene->runs, Run)[at];
        if (run->place != p->place || !run->may_stand_in) continue;
        if (!is_drawn) show_only(p->scene, NO_PROOF, false), draw(p, p->without), is_drawn = true;
        credit_with_print(p, run);
    }
}

static bool has_huge_picture(const Scene *scene, Rect place) {
    for (int at = 0; at < COUNT(scene->paints, Paint); at++) {
        Paint paint = ITEMS(scene->paints, Paint)[at];
        if (paint.kind == PAGEOBJ_IMAGE && touch(paint.box, place) && pixels_of(paint.handle) > MAX_PICTURE_PIXELS) return true;
    }
    return false;
}

static bool draw_place(Scene *scene, int number, Rect place, Matrix to_display) {
    place = shared_by(inset(place, -1), scene->page->crop);
    Rect shown = transform(place, to_display);
    double scale = least(SCALE, sqrt(MAX_PIXELS / area_of(inset(shown, -1))));
    if (has_huge_picture(scene, place) || !(area_of(shown) > 0 && most(width_of(shown), height_of(shown)) * scale <= MAX_PIXELS))
        return false;
    Matrix zoom = {scale, 0, 0, scale, -shown.left * scale, -shown.top * scale};
    Proof p = {
        scene, number, {(float)scale, 0, 0, (float)scale, (float)zoom.e, (float)zoom.f}, compose(to_display, zoom),
        (int)ceil(width_of(shown) * scale), (int)ceil(height_of(shown) * scale), NULL, NULL,
    };
    size_t bytes = (size_t)p.width * p.height * CHANNELS;
    if (!(p.without = malloc(2 * bytes))) abort();
    p.with = p.without + bytes;
    compare_letters(&p);
    look_for_print(&p);
    free(p.without);
    return true;
}

/* Adds a box to the place that it enlarges least, or else makes it a new place, and returns which. */
static int add_to_places(Rect places[MAX_PLACES], int *count, Rect box) {
    int best = 0;
    double least_spare = INFINITY;
    for (int at = 0; at < *count; at++) {
        double spare = area_of(around(places[at], box)) - area_of(places[at]) - area_of(box);
        if (spare < least_spare) best = at, least_spare = spare;
    }
    if (!*count || (least_spare > MAX_SPARE_AREA && *count < MAX_PLACES)) places[best = (*count)++] = box;
    places[best] = around(places[best], box);
    return best;
}

/* PDFium leaves form fields to a form filler, and draws them only while they pass for stamps. */
static void disguise_fields(const Scene *scene, bool as_stamps) {
    static const unsigned short stamp[] = {'S', 't', 'a', 'm', 'p', 0}, widget[] = {'W', 'i', 'd', 'g', 'e', 't', 0};
    for (int at = 0; at < COUNT(scene->fields, int); at++) {
        Handle annotation = FPDFPage_GetAnnot(scene->page->page, ITEMS(scene->fields, int)[at]);
        FPDFAnnot_SetStringValue(annotation, "Subtype", as_stamps ? stamp : widget);
        FPDFPage_CloseAnnot(annotation);
    }
}

/* Sets the ink of each letter that needs proof, and says whether it could. `to_display` is PDFium's own map. */
bool draw_proofs(Scene *scene, Matrix to_display) {
    Run *runs = ITEMS(scene->runs, Run), *end = runs + COUNT(scene->runs, Run);
    Rect places[MAX_PLACES];
    int count = 0;
    bool could = true;
    for (Run *run = runs; run < end; run++) {
        Rect box = NOWHERE;
        for (int at = run->letters.start; at < run->letters.end; at++) {
            const Letter *letter = &ITEMS(scene->letters, Letter)[at];
            if (letter->needs_proof) box = around(box, run->may_stand_in ? around(run->box, letter->cell) : letter->box);
        }
        run->place = box.left <= box.right ? add_to_places(places, &count, box) : NO_PROOF;
    }
    if (count) disguise_fields(scene, true);
    /* One more round, which no run belongs to, puts them all back on the page. */
    for (int place = 0; count && place <= count; place++) {
        for (Run *run = runs; run < end; run++)
            run->proof = run->place == place && (!(run->doubts & UNPAINTED) || run->has_copies) ? 0 : NO_PROOF;
        if (place < count) could &= draw_place(scene, place, places[place], to_display);
        else show_only(scene, NO_PROOF, true);
    }
    if (count) disguise_fields(scene, false);
    return could;
}
