/* A page's objects in the order in which they are painted, and the doubts that each run raises by itself. */
#include "scene.h"

/* A thinner shape is a ruling or a strike, which hides no letter and is no background. */
static const double MIN_PAINT_PT = 1.6;
/* A clip often grazes its text by this much. */
static const double CLIP_SLACK_PT = 1.0;
/* Type of up to the first size is a speck or a hairline, on paper and on a screen. From the second it is legible. */
static const double MAX_TINY_PT = 1.01, MIN_LEGIBLE_PT = 4.0;
static const Colour PAPER = {255, 255, 255, OPAQUE};
enum { USUAL_MOST_RUNS = 5000 };
enum { MODE_FILL, MODE_STROKE, MODE_FILL_STROKE, MODE_INVISIBLE, ALSO_CLIPS };

Colour colour_of_paint(Handle object, bool is_stroke, const Form *form) {
    unsigned red = 0, green = 0, blue = 0, alpha = OPAQUE;
    (is_stroke ? FPDFPageObj_GetStrokeColor : FPDFPageObj_GetFillColor)(object, &red, &green, &blue, &alpha);
    return (Colour){(int)red, (int)green, (int)blue, (int)least(alpha, form->alpha)};
}

bool is_like(Colour ink, Colour background) {
    int red = abs(ink.red - background.red), green = abs(ink.green - background.green);
    return most(most(red, green), abs(ink.blue - background.blue)) * ink.alpha <= MAX_UNSEEN_CONTRAST * OPAQUE;
}

double pixels_of(Handle picture) {
    unsigned width = 0, height = 0;
    FPDFImageObj_GetImagePixelSize(picture, &width, &height);
    return (double)width * height;
}

/* Returns the innermost mark that makes an object optional content, or null. */
static Handle layer_of(Scene *scene, Handle object) {
    for (int at = FPDFPageObj_CountMarks(object) - 1; at >= 0; at--) {
        Handle mark = FPDFPageObj_GetMark(object, at);
        if (mark == scene->plain_mark) continue;
        unsigned short name[3] = {0};
        unsigned long needed = 0;
        FPDFPageObjMark_GetName(mark, name, sizeof name, &needed);
        if (needed == sizeof name && name[0] == 'O' && name[1] == 'C') return mark;
        scene->plain_mark = mark;
    }
    return NULL;
}

/* Adds an object's own clip and layer to its form's. PDFium makes a form's BBox a clip of the form's objects. */
Form setting_within(Scene *scene, Handle object, int form, Rect box) {
    Form setting = ITEMS(scene->forms, Form)[form];
    Handle clip = FPDFPageObj_GetClipPath(object), layer = layer_of(scene, object);
    if (layer) setting.layer = layer;
    for (int at = 0, count = FPDFClipPath_CountPaths(clip); at < count; at++) {
        Shape *shape = &scene->clips[at % CLIP_DEPTH];
        if (is_overworked(scene)) {
            setting.is_masked = true;
            break;
        }
        trace_clip(shape, clip, at, setting.to_user);
        scene->steps += COUNT(shape->vertices, Vertex);
        setting.clip = shared_by(setting.clip, shape->box);
        Rect within = shared_by(box, shape->box);
        if (area_of(within) > 0 && side_of(shape, inset(within, CLIP_SLACK_PT)) != INSIDE) setting.is_masked = true;
    }
    return setting;
}

/* A row of dashes is as thin, and a Type 3 font may state any size, so both the ink and the em must be small. */
static bool is_tiny(const Scene *scene, Handle text, Rect box, Matrix to_user) {
    if (least(width_of(box), height_of(box)) * scene->user_unit > MAX_TINY_PT || !area_of(box)) return false;
    float size = 0;
    FPDFTextObj_GetFontSize(text, &size);
    Matrix m = compose(matrix_of(text), to_user);
    return fabs(size) * hypot(m.c, m.d) * scene->user_unit <= MAX_TINY_PT;
}

/* A page with no legible type is a large sheet that was scaled down, and is meant to be magnified. */
static void spare_miniature(Scene *scene) {
    Run *runs = ITEMS(scene->runs, Run), *end = runs + COUNT(scene->runs, Run);
    for (Run *run = runs; run < end; run++)
        if (least(width_of(run->box), height_of(run->box)) * scene->user_unit >= MIN_LEGIBLE_PT) return;
    for (Run *run = runs; run < end; run++) run->doubts &= ~TINY;
}

static void add_run(Scene *scene, Handle handle, int form, Rect box) {
    Form setting = setting_within(scene, handle, form, box);
    int full_mode = FPDFTextObj_GetTextRenderMode(handle), mode = full_mode % ALSO_CLIPS;
    Colour colour = colour_of_paint(handle, mode == MODE_STROKE, &setting);
    bool is_blended = colour.alpha == OPAQUE && FPDFPageObj_HasTransparency(handle);
    if (mode == MODE_FILL_STROKE && is_like(colour, PAPER)) {
        Colour outline = colour_of_paint(handle, true, &setting);
        if (outline.alpha) colour = outline;
    }
    unsigned doubts = (holds(setting.clip, inset(box, CLIP_SLACK_PT)) ? 0 : CUT) | (setting.layer ? LAYERED : 0);
    if (setting.is_masked || is_blended) doubts |= MASKED;
    if (mode == MODE_INVISIBLE || !colour.alpha) doubts |= UNPAINTED;
    else if (is_like(colour, PAPER)) doubts |= FAINT;
    if (!(doubts & UNPAINTED) && is_tiny(scene, handle, box, setting.to_user)) doubts |= TINY;
    int position = COUNT(scene->runs, Run);
    ADD(scene->runs, Run) = (Run){
        .handle = handle, .layer = setting.layer, .box = box, .clip = setting.clip, .cover = NOWHERE,
        .colour = colour, .doubts = doubts, .is_clip = full_mode >= ALSO_CLIPS,
        .last_paint = -1, .original = position, .proof = NO_PROOF,
    };
}

static void add_paint(Scene *scene, Handle handle, int kind, int form, Rect box) {
    box = shared_by(box, scene->page->crop);
    if (kind == PAGEOBJ_IMAGE) scene->picture_area += area_of(box);
    if (least(width_of(box), height_of(box)) >= MIN_PAINT_PT)
        ADD(scene->paints, Paint) = (Paint){handle, kind, form, COUNT(scene->runs, Run), box, 0};
}

static void add_objects(Scene *scene, Span members, Form setting) {
    int form = COUNT(scene->forms, Form);
    ADD(scene->forms, Form) = setting;
    for (int at = members.start; at < members.end; at++) {
        Object object = ITEMS(scene->page->objects, Object)[at];
        Handle handle = object.handle;
        Rect box = form ? transform(bounds_of(handle), setting.to_user) : bounds_of(handle);
        if (!touch(box, scene->page->crop)) continue;
        if (object.kind == PAGEOBJ_TEXT) {
            add_run(scene, handle, form, box);
        } else if (object.kind == PAGEOBJ_FORM) {
            Form inner = setting_within(scene, handle, form, box);
            inner.to_user = compose(matrix_of(handle), setting.to_user);
            inner.alpha = colour_of_paint(handle, false, &setting).alpha;
            /* PDFium does not tell which forms have a layer of their own. */
            if (scene->has_layered_forms) inner.layer = handle;
            add_objects(scene, object.members, inner); /* PDFium bounds the depth to which forms nest. */
        } else {
            add_paint(scene, handle, object.kind, form, box);
        }
    }
}

void read_scene(Scene *scene) {
    Span members = find_objects(scene->page);
    /* Room made once spares copying the runs, which are large, each time that their list grows. */
    grow(&scene->runs, (size_t)least(members.end, USUAL_MOST_RUNS) / 2 * sizeof(Run));
    scene->runs.bytes = 0;
    add_objects(scene, members, (Form){IDENTITY, EVERYWHERE, OPAQUE, false, NULL});
    spare_miniature(scene);
}

void release_scene(Scene *scene) {
    List *lists[] = {&scene->forms, &scene->paints, &scene->runs, &scene->letters, &scene->fields, &scene->path.vertices};
    for (size_t at = 0; at < sizeof lists / sizeof *lists; at++) release(lists[at]);
    for (int at = 0; at < CLIP_DEPTH; at++) release(&scene->clips[at].vertices);
}
