/* What the reader's files share. Each EXPORT has its caller, and each result its layout, in __init__.py. */
#pragma once

#include "geometry.h"
#include "list.h"
#include "pdfium.h"

#define EXPORT __attribute__((visibility("default")))

enum { RENDER_MODE_INVISIBLE = 3, ANNOTATION_UNSEEN = 2 | 32 /* the flags Hidden and NoView */ };

typedef uint32_t Code; /* a Unicode code point */
typedef struct { const Code *codes; int length; } Text;
typedef struct { int start, end; } Span;

/* PDFium puts this in place of a hyphen that ends a line. */
#define LINE_END_HYPHEN 0xFFFEu
/* This stands where something was taken out of a word, so that the text keeps PDFium's indexes. */
#define FILLER 0xFFFFu
#define FIRST_IDEOGRAPH 0x2E80u
/* The heaviest ruling in common use is 3 points; anything thicker is a box. */
static const double MAX_RULING_PT = 3.2;

typedef struct {
    Handle handle;
    int kind;
    int form; /* its position among the page's `forms` */
    Span members; /* if it is a form: where its own objects are among the page's `objects` */
} Object;

/* A word as the page's text has it, or its raised or lowered part, before it is placed. */
typedef struct {
    int start, end, object;
    int is_attached; /* no space parts it from the token before */
} Token;

/* A text object that sets the style of a word. */
typedef struct {
    Handle handle;
    int sample; /* the index of one of its characters */
    int setting;
    bool is_invisible; /* as a scan's text layer is */
    double x, y; /* the origin of that character */
} TextObject;

enum { RESULTS = 5 };

typedef struct {
    List results[RESULTS]; /* what the last call found, for Python to copy */
    Handle page, text_page;
    Rect crop;
    List objects; /* of Object, filled on first use */
    Span members; /* those that are in no form */
    List subtypes; /* of int, for each annotation, filled on first use */
    List forms;   /* of Matrix: from the page's coordinates, and each form's, to user coordinates */
    List text, tokens, text_objects; /* kept between `find_words` and `place_words` */
    List tags, owners; /* from `read_tags`: for each marked-content id, the position of its tag, or -1 */
    int edge_looks; /* the work that cell_edges.c has done */
} Page;

/* page.c */
List *fresh_results(Page *page);

/* characters.c */
enum { KNOWN = 1, SPACE = 2, PRINTABLE = 4, DIGIT = 8, ALNUM = 16, RIGHT_TO_LEFT = 32, MARK = 64 };
extern unsigned char traits[];
unsigned learn_traits(Code code);
static inline bool is(Code code, unsigned trait) { return (traits[code] ? traits[code] : learn_traits(code)) & trait; }
static inline bool is_control(Code code) {
    return code < 0x20 || (code >= 0x7F && code <= 0x9F) || code == LINE_END_HYPHEN || code == FILLER;
}
static inline bool is_invented_space(const Page *page, const Code *codes, int at) {
    return codes[at] == ' ' && FPDFText_IsGenerated(page->text_page, at) == 1;
}
double em_at(const Page *page, int index);
Rect loose_box(const Page *page, int index);
Rect tight_box(const Page *page, int index);

/* objects.c */
Span find_objects(Page *page);
Rect bounds_of(Handle object);
bool is_annotation_of(Page *page, int index, uint64_t subtypes);

/* overprint.c */
typedef struct { Span text; double x, y, size; bool is_copy; } Print;
void mark_copies(const Code *codes, Print *prints, int count);

/* pen.c */
typedef struct { Rect rect; int is_tick, rises, is_annotation, meets_text; } PenMark;
void add_pen_path(List *marks, Handle path, Rect bounds, Matrix to_sheet);
void meet_pen_marks(List *marks, Rect text);
void finish_pen_marks(List *marks, Page *page, Matrix to_sheet);

/* runs.c */
void find_spans(const Page *page, Text text, List *spans);

/* cell_edges.c */
bool is_ruled_off(Page *page, int letter);

/* clusters.c */
static inline bool has_clusters(Code code) { return (code >= 0x900 && code < 0x10A0) || (code >= 0x1780 && code < 0x1800); }
Handle cluster_of(Handle object);
void mend_clusters(Page *page, List *cuts);
void drop_tracking(Page *page);

/* tags.c */
int tagged_level(const Page *page, Handle object);

/* tokens.c */
void split_into_tokens(Page *page, bool has_tracked_spaces);
