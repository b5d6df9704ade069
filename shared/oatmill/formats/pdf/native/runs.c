/* A page's runs: the stretches of text that PDFium reports as one rectangle each.

   Asking PDFium for the text inside each rectangle is quadratic. A rectangle covers consecutive
   characters of one text object, so the runs are cut out of the page's text by index instead. */
#include "reader.h"

/* This is thinner than the finest dash. */
static const double MIN_GLYPH_POINTS = 0.05;
enum { PER_MILLE = 1000, MAX_HALVINGS = 40 };

typedef struct { Span span; Rect rect; Span text; } Run;
typedef struct { int x, y, width, height; } Box;
typedef struct { int at; Handle object; } Probe;

static Probe probe_at(const Page *page, int at) { return (Probe){at, FPDFText_GetTextObject(page->text_page, at)}; }

/* Halves a line until its ends agree. `previous` is the object of the last span, which may run on. */
static void add_spans(const Page *page, Span line, List *spans, Handle *previous) {
    int start = line.start, known = start, waiting = 1;
    Handle current = probe_at(page, start).object;
    Probe probe = probe_at(page, line.end - 1), later[MAX_HALVINGS] = {{line.end, NULL}};
    for (;; known = probe.at, probe = later[--waiting]) {
        /* Spaces that PDFium adds between objects belong to none, so two of them prove nothing. */
        while (probe.at > known + 1 && (probe.object != current || !probe.object)) {
            later[waiting++] = probe;
            probe = probe_at(page, (known + probe.at) / 2);
        }
        if (probe.object == current && probe.at < line.end) continue;
        if (current && current == *previous) {
            LAST(*spans, Span).end = probe.at;
        } else if (current) {
            ADD(*spans, Span) = (Span){start, probe.at};
            *previous = current;
        }
        if (probe.at == line.end) return;
        start = probe.at, current = probe.object;
    }
}

static bool is_break(Code code) { return code == '\r' || code == '\n'; }

/* Finds the range of characters of each text object. */
void find_spans(const Page *page, Text text, List *spans) {
    Handle previous = NULL;
    for (int at = 0; at < text.length;) {
        int start = at;
        while (at < text.length && !is_break(text.codes[at]) && text.codes[at++] != LINE_END_HYPHEN) continue;
        if (at > start) add_spans(page, (Span){start, at}, spans, &previous);
        else at++;
    }
}

static Rect counted_rect(const Page *page, int index) {
    Rect rect = {0};
    FPDFText_GetRect(page->text_page, index, &rect.left, &rect.bottom, &rect.right, &rect.top);
    return rect;
}

/* Makes a run of each span that has a rectangle. */
static void find_runs(const Page *page, Text text, List *runs) {
    List spans = {0};
    find_spans(page, text, &spans);
    bool is_one_each = FPDFText_CountRects(page->text_page, 0, -1) == COUNT(spans, Span);
    for (int at = 0; at < COUNT(spans, Span); at++) {
        Span span = ITEMS(spans, Span)[at];
        int count = is_one_each ? 1 : FPDFText_CountRects(page->text_page, span.start, span.end - span.start);
        Rect rect = counted_rect(page, is_one_each ? at : 0);
        for (int more = 1; more < count; more++) rect = around(rect, counted_rect(page, more));
        bool has_rect = count > 0 && (rect.left != 0 || rect.top != 0 || rect.right != 0 || rect.bottom != 0);
        bool has_space = span.end < text.length && text.codes[span.end] == ' ';
        if (is_one_each || has_rect) ADD(*runs, Run) = (Run){span, rect, {span.start, span.end + has_space}};
    }
    release(&spans);
}

/* Takes out of a run the characters that lie outside the displayed page. */
static void cut_to_crop(const Page *page, Run *run) {
    int first = -1, last = -1;
    for (int at = run->span.start; at < run->span.end; at++) {
        Rect box = tight_box(page, at);
        if (!holds_centre(page->crop, box)) continue;
        run->rect = first < 0 ? box : around(run->rect, box);
        first = first < 0 ? at : first, last = at;
    }
    run->text = first < 0 ? (Span){0, 0} : (Span){first, last + 1 == run->span.end ? run->text.end : last + 1};
}

/* Copies a run's text without control characters, and returns its place there without its outer spaces. */
static Span copy_text(Text text, Run *run, List *copy) {
    int start = COUNT(*copy, Code);
    for (int at = run->text.start; at < run->text.end; at++)
        if (!is_control(text.codes[at])) ADD(*copy, Code) = text.codes[at];
    Span bare = run->text = (Span){start, COUNT(*copy, Code)};
    while (bare.start < bare.end && is(ITEMS(*copy, Code)[bare.start], SPACE)) bare.start++;
    while (bare.start < bare.end && is(ITEMS(*copy, Code)[bare.end - 1], SPACE)) bare.end--;
    return bare;
}

static int per_mille(double edge) { return edge > 0 ? (int)least(edge, PER_MILLE) : 0; }

static Box to_box(Rect rect, Matrix to_per_mille) {
    rect = transform(rect, to_per_mille);
    int x = per_mille(rect.left), y = per_mille(rect.top), right = per_mille(rect.right), bottom = per_mille(rect.bottom);
    return (Box){x, y, right > x ? right - x : 0, bottom > y ? bottom - y : 0};
}

/* Gives the runs' texts, each ended by a line feed, and their boxes. */
EXPORT void read_runs(Page *page, const Code *codes, int length, const Matrix *to_per_mille) {
    List *results = fresh_results(page), runs = {0}, prints = {0}, copy = {0};
    Text text = {codes, length};
    find_runs(page, text, &runs);
    grow(&copy, 0);
    for (int at = 0; at < COUNT(runs, Run); at++) {
        Run *run = &ITEMS(runs, Run)[at];
        if (!holds(page->crop, run->rect)) cut_to_crop(page, run);
        Span bare = copy_text(text, run, &copy);
        double size = least(height_of(run->rect), width_of(run->rect));
        ADD(prints, Print) = (Print){bare, run->rect.left, run->rect.bottom, size, false};
    }
    mark_copies(ITEMS(copy, Code), ITEMS(prints, Print), COUNT(prints, Print));
    for (int at = 0; at < COUNT(runs, Run); at++) {
        Run run = ITEMS(runs, Run)[at];
        Print print = ITEMS(prints, Print)[at];
        if (print.is_copy || print.text.start == print.text.end) continue;
        /* A font that is neither embedded nor installed has no outlines, and so only nominal boxes. */
        for (int letter = run.span.start; letter < run.span.end && print.size < MIN_GLYPH_POINTS; letter++)
            run.rect = letter == run.span.start ? loose_box(page, letter) : around(run.rect, loose_box(page, letter));
        for (int letter = run.text.start; letter < run.text.end; letter++)
            ADD(results[0], Code) = ITEMS(copy, Code)[letter];
        ADD(results[0], Code) = '\n';
        ADD(results[1], Box) = to_box(run.rect, *to_per_mille);
    }
    release(&runs);
    release(&prints);
    release(&copy);
}
