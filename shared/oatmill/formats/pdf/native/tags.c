/* The headings, lists and tables that a tagged file's structure tree names on a page. */
#include <string.h>

#include "reader.h"

/* As in model/sheet.py. H1 to H6 are 1 to 6. */
enum { OTHER, LAST_HEADING = 6, TABLE, ROW, CELL, HEADER_CELL, LIST, ITEM, LABEL };
/* PDFium itself follows no deeper tree. */
enum { MAX_DEPTH = 32 };
/* Ids count up from 0 on each page. Each costs PDFium a parse, and geometry does well on pages with more. */
enum { MAX_CONTENT_IDS = 256 };

typedef struct {
    Rect box; /* around its own text, without that of the tags within it */
    int role, parent, row_span, column_span;
} Tag;

static int role_of(Handle element) {
    static const char *const NAMES[] = {"", "H1", "H2", "H3", "H4", "H5", "H6", "Table", "TR", "TD", "TH", "L", "LI", "Lbl"};
    unsigned short wide[8] = {0};
    char name[8] = {0};
    /* PDFium gives the type that the role map leads to. */
    if (FPDF_StructElement_GetType(element, wide, sizeof wide) > sizeof wide) return OTHER;
    for (int at = 0; at < 7; at++) name[at] = wide[at] < 0x80 ? (char)wide[at] : '?';
    for (int role = 1; role <= LABEL; role++)
        if (!strcmp(name, NAMES[role])) return role;
    return !strcmp(name, "H") || !strcmp(name, "Title");
}

static int span_of(Handle element, const char *name) {
    float span = 1;
    for (int at = 0, count = FPDF_StructElement_GetAttributeCount(element); at < count; at++) {
        Handle value = FPDF_StructElement_Attr_GetValue(FPDF_StructElement_GetAttributeAtIndex(element, at), name);
        if (value) FPDF_StructElement_Attr_GetNumberValue(value, &span);
    }
    return span >= 1 && span <= MAX_CONTENT_IDS ? (int)span : 1;
}

static void walk(Page *page, Handle element, int parent, int depth) {
    int role = role_of(element), own = role ? COUNT(page->tags, Tag) : parent;
    if (role) ADD(page->tags, Tag) = (Tag){NOWHERE, role, parent, 1, 1};
    if (role == CELL || role == HEADER_CELL) {
        LAST(page->tags, Tag).row_span = span_of(element, "RowSpan");
        LAST(page->tags, Tag).column_span = span_of(element, "ColSpan");
    }
    for (int at = 0, count = FPDF_StructElement_CountChildren(element); at < count && depth < MAX_DEPTH; at++) {
        Handle child = FPDF_StructElement_GetChildAtIndex(element, at);
        int id = child ? -1 : FPDF_StructElement_GetChildMarkedContentID(element, at);
        if (child) walk(page, child, own, depth + 1);
        else if (id >= 0 && id < COUNT(page->owners, int)) ITEMS(page->owners, int)[id] = own;
        /* PDFium leaves out what has no content on the page, as an empty cell has not. */
        else if (role == ROW && id < 0) ADD(page->tags, Tag) = (Tag){NOWHERE, CELL, own, 1, 1};
    }
}

static Tag *tag_of(const Page *page, Handle object) {
    int id = page->tags.bytes ? FPDFPageObj_GetMarkedContentID(object) : -1;
    int owner = id >= 0 && id < COUNT(page->owners, int) ? ITEMS(page->owners, int)[id] : -1;
    return owner < 0 ? NULL : &ITEMS(page->tags, Tag)[owner];
}

/* Returns the level of a text object that the tree puts in a heading, or else 0. */
int tagged_level(const Page *page, Handle object) {
    const Tag *tag = tag_of(page, object);
    return tag && tag->role <= LAST_HEADING ? tag->role : 0;
}

static int count_content_ids(Page *page) {
    int count = 0;
    find_objects(page);
    for (int at = 0; at < COUNT(page->objects, Object) && count <= MAX_CONTENT_IDS; at++) {
        Object object = ITEMS(page->objects, Object)[at];
        int id = object.kind == PAGEOBJ_TEXT && !object.form ? FPDFPageObj_GetMarkedContentID(object.handle) : -1;
        if (id >= count) count = id < MAX_CONTENT_IDS ? id + 1 : MAX_CONTENT_IDS + 1;
    }
    return count;
}

/* Gives the tags in the tree's order, with boxes in user coordinates, and keeps them for `find_words`. */
EXPORT void read_tags(Page *page) {
    List *found = fresh_results(page);
    int count = count_content_ids(page);
    page->tags.bytes = page->owners.bytes = 0;
    Handle tree = count && count <= MAX_CONTENT_IDS ? FPDF_StructTree_GetForPage(page->page) : NULL;
    if (!tree) return;
    memset(grow(&page->owners, count * sizeof(int)), -1, count * sizeof(int));
    for (int at = 0, tops = FPDF_StructTree_CountChildren(tree); at < tops; at++) {
        Handle element = FPDF_StructTree_GetChildAtIndex(tree, at);
        if (element) walk(page, element, -1, 0);
    }
    FPDF_StructTree_Close(tree);
    if (!page->tags.bytes) return;
    for (int at = 0; at < COUNT(page->objects, Object); at++) {
        Object object = ITEMS(page->objects, Object)[at];
        Tag *tag = object.kind == PAGEOBJ_TEXT && !object.form ? tag_of(page, object.handle) : NULL;
        if (tag && area_of(bounds_of(object.handle)) > 0) tag->box = around(tag->box, bounds_of(object.handle));
    }
    memcpy(grow(found, page->tags.bytes), page->tags.data, page->tags.bytes);
}
