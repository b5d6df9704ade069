/* A page as it is painted, for telling which of its text shows.

   scene.c lists the page's objects, doubts.c finds the runs that other objects may hide, hidden.c turns to
   their letters, and proofs.c draws those that are still in doubt. */
#pragma once

#include "shapes.h"

enum {
    OPAQUE = 255,
    /* Of 255, in each of red, green and blue: print that differs less from its background cannot be made out. */
    MAX_UNSEEN_CONTRAST = 10,
    CLIP_DEPTH = 4, /* this many nested clip paths are remembered from one object to the next */
};

/* Why a run may not show. */
enum {
    CUT = 1,        /* it reaches beyond the box around its clip */
    MASKED = 2,     /* its clip is no box, or it has a soft mask or a blend mode */
    LAYERED = 4,    /* it is optional content */
    COVERED = 8,    /* something is painted over it later */
    FAINT = 16,     /* it has nearly the colour of what may be behind it */
    UNPAINTED = 32, /* it is in the invisible render mode, or fully transparent */
    TINY = 64,      /* its letters are too small to be seen as such */
};

typedef struct { int red, green, blue, alpha; } Colour;

/* What a form hands down to its objects. The page is the first form. */
typedef struct {
    Matrix to_user;
    Rect clip;
    int alpha;
    bool is_masked;
    Handle layer; /* the same for objects that are surely on the same layers, and null if they are on none */
} Form;

/* An object other than text. */
typedef struct {
    Handle handle;
    int kind, form;
    int runs_before; /* how many of the page's runs are painted before it */
    Rect box;
    int field; /* if it is a form field with room for a value: its position among the annotations, plus one */
} Paint;

/* A text object. */
typedef struct {
    Handle handle, layer;
    Rect box, clip;
    Rect cover; /* around the parts that are painted over */
    Colour colour;
    unsigned doubts;
    double pixels_behind; /* of the picture or gradient that it stands on, if it does */
    bool is_under_picture;
    bool is_clip, is_stencil; /* a stencil is a clip that something is painted through */
    bool may_stand_in; /* for print that a picture or outlines show */
    bool is_scan_layer;
    int last_paint; /* the last that was compared with it */
    Span text;      /* from its first character index to its last */
    Span letters;   /* among the scene's */
    int original;   /* its own position, or that of the run which it repeats, if PDFium leaves it out for that */
    bool has_copies;
    int place, proof; /* where and in which proof it is drawn, or NO_PROOF */
} Run;

enum { NO_PROOF = -1 };

/* How much of a letter's ink reaches the page. */
typedef enum { WHOLE, PART, NONE, NO_OUTLINE } Ink;

/* A letter of a run that is in doubt. */
typedef struct {
    int index, run;
    Rect box;  /* around its ink */
    Rect cell; /* its advance along the line, and the whole run across it */
    bool starts_word, needs_proof;
    Ink ink;
} Letter;

typedef struct {
    Page *page;
    bool has_layered_forms;
    double user_unit;
    List forms, paints, runs, letters;
    List fields; /* of int: the positions of the form fields that lie over text */
    Shape path, clips[CLIP_DEPTH];
    Handle plain_mark; /* the last that was found to be no layer's */
    double picture_area;
    bool has_covering_annotation;
    bool is_layer_on_trial; /* what passes for a scan's layer must be seen to stand for print */
    int64_t steps; /* counts the comparisons made, so that a page cannot ask for too many */
} Scene;

/* Past this many steps, some 20 ms, drawing the page is the quicker way to an answer. */
static inline bool is_overworked(const Scene *scene) { return scene->steps > 4000000; }

static inline bool is_covered(const Run *run, const Letter *letter) { return holds_centre(run->cover, letter->cell); }

/* scene.c */
void read_scene(Scene *scene);
void release_scene(Scene *scene);
Form setting_within(Scene *scene, Handle object, int form, Rect box);
Colour colour_of_paint(Handle object, bool is_stroke, const Form *form);
bool is_like(Colour ink, Colour background);
double pixels_of(Handle picture);

/* doubts.c */
void compare_with_paints(Scene *scene);

/* proofs.c */
bool draw_proofs(Scene *scene, Matrix to_display);
