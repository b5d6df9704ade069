/* Comparing each run with what is painted behind it and over it. A grid finds the few runs near each paint. */
#include "scene.h"

/* A paint matters if it overlaps a run by this share of its height, or of a usual line's if that is less. */
static const double MIN_OVERLAP = 0.4, USUAL_LINE_PT = 10.0;
/* A background may fall short of its text's box by this share of the box's height, as it does of descenders. */
static const double BACKGROUND_SLACK = 0.25;
/* A scan fills most of its page; a smaller picture may be one if the page has little other text. */
static const double MIN_SCAN_COVER = 0.8, MIN_SMALL_SCAN_COVER = 0.3, MIN_SCAN_LAYER_SHARE = 0.5;
/* Drawing a scan is slow, so its layer is trusted if it has more than some eighty words, and all other text is in
   the margins, as stamps are, or as tall as a watermark. These two are shares of the page's shorter side. */
static const double MAX_TRIED_SQUARE_POINTS = 20000, MARGIN_SHARE = 0.15, MAX_LINE_SHARE = 0.06;
/* A picture of so few pixels is likely a plain patch of colour, and one of so many is slow to draw. */
static const double MAX_PATCH_PIXELS = 1024, MIN_PHOTO_PIXELS = 1e6;
/* In its own heights. A shorter field is a check box, which speaks for the box that is printed under it. */
static const double MIN_FIELD_LENGTH = 1.8;
/* In line heights: some ten letters. */
static const double MAX_LABEL_LENGTH = 6.0;
enum {
    MAX_COLUMNS = 12,
    MAX_ROWS = 48,
    PAINTS_PER_COLUMN = 32, /* a page with few paints does best with a coarse grid */
    PAINTS_PER_ROW = 4,
    WIDGET = 20,
    MIN_COVER_ALPHA = 240, /* black print still shows through a fill that is more transparent */
    /* The subtypes that can have an opaque appearance: FreeText to Highlight, Stamp, Ink, Widget, Watermark, Redact. */
    COVERING_SUBTYPES = 0x7F << 3 | 1 << 13 | 1 << 15 | 1 << 20 | 1 << 24 | 1 << 28,
};

typedef struct { int run, next; } Entry;
/* Each cell has its first entry's position plus one, or 0. */
typedef struct { Rect box; int columns, rows, cells[MAX_ROWS][MAX_COLUMNS]; List entries; } Grid;
typedef struct { Span columns, rows; } Cells;

/* What takes more calls to learn of a paint, and is asked only of one that meets a run. */
typedef struct {
    bool is_known;
    Rect box;
    bool is_filled, is_plain; /* a plain paint is opaque, on no layer, and clipped by no more than a box */
    Colour fill, stroke;
    double stroke_width;
} Look;

static int step_of(double at, double from, double to, int steps) {
    if (steps == 1) return 0;
    double step = (at - from) / (to - from) * steps;
    return step > 0 ? (int)least(step, steps - 1) : 0;
}

static Cells cells_of(const Grid *grid, Rect r) {
    Rect g = grid->box;
    return (Cells){
        {step_of(r.left, g.left, g.right, grid->columns), step_of(r.right, g.left, g.right, grid->columns) + 1},
        {step_of(r.top, g.top, g.bottom, grid->rows), step_of(r.bottom, g.top, g.bottom, grid->rows) + 1},
    };
}

static void fill_grid(Scene *scene, Grid *grid) {
    for (int at = 0; at < COUNT(scene->runs, Run) && !is_overworked(scene); at++) {
        Cells cells = cells_of(grid, ITEMS(scene->runs, Run)[at].box);
        for (int row = cells.rows.start; row < cells.rows.end; row++)
            for (int column = cells.columns.start; column < cells.columns.end; column++, scene->steps++) {
                ADD(grid->entries, Entry) = (Entry){at, grid->cells[row][column]};
                grid->cells[row][column] = COUNT(grid->entries, Entry);
            }
    }
}

static double line_height_of(const Run *run) { return least(least(width_of(run->box), height_of(run->box)), USUAL_LINE_PT); }

static bool overlaps(const Run *run, Rect box) {
    if (!touch(run->box, box)) return false;
    Rect overlap = shared_by(run->box, box);
    return least(width_of(overlap), height_of(overlap)) >= MIN_OVERLAP * line_height_of(run);
}

static Look look_of(Scene *scene, Paint paint) {
    Look look = {.is_known = true, .box = paint.box};
    int fill_rule = 0, is_stroked = 0;
    float width = 0;
    Form setting = setting_within(scene, paint.handle, paint.form, paint.box);
    look.box = shared_by(paint.box, setting.clip);
    look.fill = colour_of_paint(paint.handle, false, &setting);
    if (paint.kind != PAGEOBJ_PATH) return look;
    FPDFPath_GetDrawMode(paint.handle, &fill_rule, &is_stroked);
    look.is_filled = fill_rule && look.fill.alpha;
    look.is_plain = look.fill.alpha == OPAQUE && !setting.is_masked && !setting.layer && !FPDFPageObj_HasTransparency(paint.handle);
    if (is_stroked && FPDFPageObj_GetStrokeWidth(paint.handle, &width)) {
        Matrix m = compose(matrix_of(paint.handle), setting.to_user);
        look.stroke = colour_of_paint(paint.handle, true, &setting);
        look.stroke_width = width * sqrt(fabs(m.a * m.d - m.b * m.c));
    }
    return look;
}

static Side side_of_path(Scene *scene, Paint paint, Rect rect) {
    trace_path(&scene->path, paint.handle, ITEMS(scene->forms, Form)[paint.form].to_user);
    scene->steps += COUNT(scene->path.vertices, Vertex);
    return side_of(&scene->path, rect);
}

static void add_cover(Run *run, Rect box) {
    run->doubts |= COVERED;
    run->cover = around(run->cover, box);
}

static void meet_colour(Run *run, Rect box, Colour colour, bool is_over) {
    if (is_over && colour.alpha >= MIN_COVER_ALPHA) add_cover(run, box);
    if (!is_over && is_like(run->colour, colour)) run->doubts |= FAINT, run->pixels_behind = 0;
}

static void meet_path(Scene *scene, Run *run, Paint paint, const Look *look, bool is_over) {
    double height = line_height_of(run);
    Rect core = inset(run->box, BACKGROUND_SLACK * height), overlap = shared_by(core, look->box);
    if (look->stroke_width >= MIN_OVERLAP * height && height > 0 &&
        side_of_path(scene, paint, inset(core, -look->stroke_width / 2)) == ACROSS)
        meet_colour(run, look->box, look->stroke, is_over);
    bool may_be_outlines = run->doubts & UNPAINTED;
    if (!may_be_outlines && !(look->is_filled && (is_over || run->doubts & FAINT || is_like(run->colour, look->fill)))) return;
    Side side = side_of_path(scene, paint, overlap);
    if (may_be_outlines && side_of_path(scene, paint, run->box) == ACROSS) run->may_stand_in = true;
    if (!look->is_filled || side == OUTSIDE) return;
    if (!is_over && look->is_plain && side == INSIDE && holds(look->box, core)) run->doubts &= ~FAINT;
    meet_colour(run, look->box, look->fill, is_over);
}

/* The colours of a picture or a gradient are known only once it is drawn. */
static void meet_picture(Run *run, Paint paint, const Look *look, bool is_over) {
    bool is_picture = paint.kind == PAGEOBJ_IMAGE;
    double pixels = is_picture ? pixels_of(paint.handle) : area_of(look->box);
    bool is_patch = is_picture && pixels <= MAX_PATCH_PIXELS;
    if (run->doubts & UNPAINTED) run->may_stand_in = true;
    if (!is_over && is_patch && holds(look->box, inset(run->box, BACKGROUND_SLACK * line_height_of(run)))) run->doubts |= FAINT;
    if (!is_over && !is_patch) run->pixels_behind = pixels;
    if (!is_over || look->fill.alpha < MIN_COVER_ALPHA) return;
    if (is_picture && !is_patch) run->is_under_picture = true;
    else add_cover(run, look->box);
}

/* Settles the usual meeting, of dark text with a shaded cell behind it, without a look at the cell's shape. */
static bool stands_out(const Scene *scene, const Run *run, Paint path) {
    const Form *form = &ITEMS(scene->forms, Form)[path.form];
    int is_filled = 0, is_stroked = 0;
    FPDFPath_GetDrawMode(path.handle, &is_filled, &is_stroked);
    return !(run->doubts & (FAINT | UNPAINTED)) && !is_stroked && !is_like(run->colour, colour_of_paint(path.handle, false, form));
}

/* Compares a paint with the runs that it overlaps. One without a handle is an annotation. */
static void spread(Scene *scene, const Grid *grid, Paint paint, int number) {
    Cells cells = cells_of(grid, paint.box);
    Look look = {.is_known = !paint.handle, .box = paint.box};
    for (int row = cells.rows.start; row < cells.rows.end; row++)
        for (int column = cells.columns.start; column < cells.columns.end; column++, scene->steps++)
            for (int next = grid->cells[row][column]; next && !is_overworked(scene); scene->steps++) {
                Entry entry = ITEMS(grid->entries, Entry)[next - 1];
                Run *run = &ITEMS(scene->runs, Run)[entry.run];
                next = entry.next;
                if (run->last_paint == number || !overlaps(run, paint.box)) continue;
                run->last_paint = number;
                bool is_over = entry.run < paint.runs_before;
                if (!is_over && paint.kind == PAGEOBJ_PATH && stands_out(scene, run, paint)) continue;
                if (!look.is_known) look = look_of(scene, paint);
                if (!overlaps(run, look.box)) continue;
                if (paint.field && !(scene->fields.bytes && LAST(scene->fields, int) == paint.field - 1)) ADD(scene->fields, int) = paint.field - 1;
                if (!paint.handle) add_cover(run, paint.box), scene->has_covering_annotation = true;
                else if (is_over && run->is_clip) run->is_stencil = true;
                else if (paint.kind == PAGEOBJ_PATH) meet_path(scene, run, paint, &look, is_over);
                else meet_picture(run, paint, &look, is_over);
            }
}

static void add_annotations(Scene *scene) {
    for (int at = 0, count = FPDFPage_GetAnnotCount(scene->page->page); at < count; at++) {
        if (!is_annotation_of(scene->page, at, COVERING_SUBTYPES)) continue;
        Handle annotation = FPDFPage_GetAnnot(scene->page->page, at);
        FS_RECTF r;
        if (!(FPDFAnnot_GetFlags(annotation) & ANNOTATION_UNSEEN) && FPDFAnnot_GetRect(annotation, &r)) {
            Rect box = {least(r.left, r.right), least(r.top, r.bottom), most(r.left, r.right), most(r.top, r.bottom)};
            bool is_field = is_annotation_of(scene->page, at, 1 << WIDGET) && most(width_of(box), height_of(box)) > MIN_FIELD_LENGTH * least(width_of(box), height_of(box));
            ADD(scene->paints, Paint) = (Paint){.box = box, .field = is_field ? at + 1 : 0};
        }
        FPDFPage_CloseAnnot(annotation);
    }
}

static bool is_line_in_body(const Run *run, Rect page) {
    double side = least(width_of(page), height_of(page));
    return holds_centre(inset(page, MARGIN_SHARE * side), run->box) && least(width_of(run->box), height_of(run->box)) < MAX_LINE_SHARE * side;
}

/* OCR programs put their text under the scan, or over it unpainted. On other pages a picture is a cover. */
static void find_scan_layer(Scene *scene) {
    Run *runs = ITEMS(scene->runs, Run), *end = runs + COUNT(scene->runs, Run);
    double all = 0, unseen = 0, cover = scene->picture_area / area_of(scene->page->crop);
    for (Run *run = runs; run < end; run++) {
        all += area_of(run->box);
        if (run->is_under_picture || run->may_stand_in) unseen += area_of(run->box);
    }
    bool may_be_scan = cover >= MIN_SMALL_SCAN_COVER && unseen >= MIN_SCAN_LAYER_SHARE * all;
    for (Run *run = runs; run < end; run++) {
        if (may_be_scan && run->is_under_picture) run->may_stand_in = true;
        run->is_scan_layer = may_be_scan && cover >= MIN_SCAN_COVER && (run->may_stand_in || run->doubts & UNPAINTED);
        if (run->is_under_picture && !run->may_stand_in) add_cover(run, run->box);
        scene->is_layer_on_trial |= run->is_scan_layer ? unseen <= MAX_TRIED_SQUARE_POINTS : is_line_in_body(run, scene->page->crop);
    }
}

static bool is_light_on_picture(const Run *run) { return run->doubts & FAINT && run->pixels_behind > 0; }

/* Drawing a picture takes many times as long as reading its page. So white text on one is trusted if it is
   a short label, as in a chart, or if it is most of the page's text, as on a slide. */
static void trust_text_on_pictures(Scene *scene) {
    Run *runs = ITEMS(scene->runs, Run), *end = runs + COUNT(scene->runs, Run);
    double all = 0, light = 0;
    for (Run *run = runs; run < end; run++) all += area_of(run->box), light += is_light_on_picture(run) * area_of(run->box);
    for (Run *first = runs, *next; light > 0 && first < end; first = next) {
        next = first + 1;
        if (!is_light_on_picture(first)) continue;
        Rect phrase = first->box;
        while (next < end && is_light_on_picture(next) && touch(inset(next[-1].box, -line_height_of(next)), next->box))
            phrase = around(phrase, next++->box);
        bool is_label = most(width_of(phrase), height_of(phrase)) <= MAX_LABEL_LENGTH * least(width_of(phrase), height_of(phrase)) &&
                        most(width_of(phrase), height_of(phrase)) <= MAX_LABEL_LENGTH * USUAL_LINE_PT;
        for (Run *run = first; run < next; run++)
            if (is_label || (2 * light > all && run->pixels_behind >= MIN_PHOTO_PIXELS)) run->doubts &= ~FAINT;
    }
}

void compare_with_paints(Scene *scene) {
    add_annotations(scene);
    if (!scene->paints.bytes) return;
    int paints = COUNT(scene->paints, Paint);
    Grid grid = {
        .box = scene->page->crop,
        .columns = (int)least(paints / PAINTS_PER_COLUMN + 1, MAX_COLUMNS),
        .rows = (int)least(paints / PAINTS_PER_ROW + 1, MAX_ROWS),
    };
    fill_grid(scene, &grid);
    for (int at = 0; at < paints && !is_overworked(scene); at++)
        spread(scene, &grid, ITEMS(scene->paints, Paint)[at], at);
    release(&grid.entries);
    trust_text_on_pictures(scene);
    for (int at = 0; is_overworked(scene) && at < COUNT(scene->runs, Run); at++) {
        Run *run = &ITEMS(scene->runs, Run)[at];
        run->doubts |= FAINT, run->may_stand_in |= (run->doubts & UNPAINTED) != 0;
        scene->has_covering_annotation = true;
    }
    if (scene->picture_area > 0) find_scan_layer(scene);
}
