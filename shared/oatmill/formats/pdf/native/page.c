/* Binding PDFium, and opening and closing a page. */
#include <string.h>

#include "reader.h"

#define DEFINE(result, name, ...) result (*name)(__VA_ARGS__);
PDFIUM_CALLS(DEFINE)

/* Asks for the address of each PDFium call by its name. */
EXPORT void bind_pdfium(void *(*address_of)(const char *)) {
    void *address;
#define BIND(result, name, ...) address = address_of(#name), memcpy(&name, &address, sizeof address);
    PDFIUM_CALLS(BIND)
}

EXPORT Page *open_page(Handle handle, Handle text_page, const Rect *crop) {
    Page *page = malloc(sizeof(Page));
    if (!page) abort();
    *page = (Page){.page = handle, .text_page = text_page, .crop = *crop};
    return page;
}

EXPORT void close_page(Page *page) {
    for (int at = 0; at < RESULTS; at++) release(&page->results[at]);
    List *lists[] = {&page->objects, &page->subtypes, &page->forms, &page->text, &page->tokens, &page->text_objects, &page->tags, &page->owners};
    for (size_t at = 0; at < sizeof lists / sizeof *lists; at++) release(lists[at]);
    free(page);
}

List *fresh_results(Page *page) {
    for (int at = 0; at < RESULTS; at++) page->results[at].bytes = 0;
    return page->results;
}
