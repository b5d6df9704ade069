/* The font, size, colour and direction in which each word is set. Python turns each distinct setting into a style. */
#include <string.h>

#include "reader.h"

/* Out of 255: the channels of a colour differ by this much, and those of white are all this high. */
enum { MIN_CHROMA = 48, MIN_WHITE = 240 };
/* A TrueType file opens with a directory of its tables. PDFium gives only a whole copy, so a large one is passed over. */
enum { DIRECTORY_BYTES = 12, ENTRY_BYTES = 16, MAX_FONT_BYTES = 1 << 20 };

/* What tells one setting from another. It has no padding, so that it can be compared as bytes. */
typedef struct {
    Handle font;
    double size;
    float a, b, c, d;
    int render_mode, heading;
    int64_t colour;
} Key;

/* It holds no address, so that Python can remember its style from page to page. */
typedef struct {
    char font_name[128];
    double size;
    double extent; /* of a letter's box, if the font has no name: a Type 3 font has its own idea of an em */
    float a, b, c, d;
    int render_mode, heading, font_flags, font_weight;
    int64_t colour;
} Setting;

/* Returns the level of a text object that the structure tree or the page's content marks as H1 to H6, or else 0. */
static int heading_level(const Page *page, Handle object) {
    int level = tagged_level(page, object);
    if (level) return level;
    unsigned short name[3] = {0};
    unsigned long needed = 0;
    if (FPDFPageObj_CountMarks(object) <= 0) return 0;
    FPDFPageObjMark_GetName(FPDFPageObj_GetMark(object, 0), name, sizeof name, &needed);
    return needed == sizeof name && name[0] == 'H' && name[1] >= '1' && name[1] <= '6' ? name[1] - '0' : 0;
}

/* Returns the fill as 0xRRGGBB, or 0 for black and the greys, which running text mixes freely. */
static int colour_of(Handle object) {
    unsigned red = 0, green = 0, blue = 0, alpha = 0;
    FPDFPageObj_GetFillColor(object, &red, &green, &blue, &alpha);
    double low = least(red, least(green, blue)), high = most(red, most(green, blue));
    return high - low >= MIN_CHROMA || low >= MIN_WHITE ? (int)((red << 16 | green << 8 | blue) & 0xFFFFFF) : 0;
}

static Key key_of(const Page *page, TextObject object) {
    FS_MATRIX m = {0};
    FPDFText_GetMatrix(page->text_page, object.sample, &m);
    /* Adding zero makes a negative zero plain. */
    return (Key){
        FPDFTextObj_GetFont(object.handle), FPDFText_GetFontSize(page->text_page, object.sample),
        m.a + 0.0f, m.b + 0.0f, m.c + 0.0f, m.d + 0.0f,
        FPDFTextObj_GetTextRenderMode(object.handle), heading_level(page, object.handle), colour_of(object.handle),
    };
}

static uint64_t hash_of(const Key *key) {
    uint64_t parts[sizeof *key / sizeof(uint64_t)], hash = 0;
    memcpy(parts, key, sizeof parts);
    for (size_t at = 0; at < sizeof parts / sizeof *parts; at++) hash = mix(hash, parts[at]);
    return hash;
}

static size_t big_endian(const uint8_t *bytes, int count) {
    size_t value = 0;
    for (int at = 0; at < count; at++) value = value << 8 | bytes[at];
    return value;
}

/* Returns the weight in the OS/2 table of an embedded TrueType font, or `otherwise`. */
static int embedded_weight(Handle font, int otherwise) {
    size_t size = 0;
    if (!FPDFFont_GetFontData(font, NULL, 0, &size) || size < DIRECTORY_BYTES || size > MAX_FONT_BYTES) return otherwise;
    uint8_t *data = malloc(size);
    int weight = otherwise;
    if (data && FPDFFont_GetFontData(font, data, size, &size)) {
        size_t end = DIRECTORY_BYTES + ENTRY_BYTES * big_endian(data + 4, 2);
        for (size_t at = DIRECTORY_BYTES; at < end && at + ENTRY_BYTES <= size; at += ENTRY_BYTES) {
            size_t table = big_endian(data + at + 8, 4);
            if (!memcmp(data + at, "OS/2", 4) && table < size - 6) weight = (int)big_endian(data + table + 4, 2);
        }
    }
    free(data);
    return weight;
}

static Setting setting_of(const Page *page, Key key, int sample) {
    Setting setting = {
        "", key.size, 0, key.a, key.b, key.c, key.d,
        key.render_mode, key.heading, FPDFFont_GetFlags(key.font), FPDFFont_GetWeight(key.font), key.colour,
    };
    FPDFFont_GetBaseFontName(key.font, setting.font_name, sizeof setting.font_name);
    /* Windows' PDF printer hides the names of its fonts, and gives bold and roman the same stems. */
    if (!strncmp(setting.font_name, "CIDFont+", 8)) setting.font_weight = embedded_weight(key.font, setting.font_weight);
    if (!setting.font_name[0]) {
        Rect box = loose_box(page, sample);
        setting.extent = most(height_of(box), width_of(box));
    }
    return setting;
}

/* Gives each token the text object of its middle letter, since an end may be a sign from another font. */
static void find_text_objects(Page *page) {
    Index known = new_index(COUNT(page->tokens, Token));
    page->text_objects.bytes = 0;
    for (int at = 0; at < COUNT(page->tokens, Token); at++) {
        Token *token = &ITEMS(page->tokens, Token)[at];
        int middle = (token->start + token->end - 1) / 2, *slot;
        if (ITEMS(page->text, Code)[middle] == FILLER) middle = token->end - 1;
        Handle handle = FPDFText_GetTextObject(page->text_page, middle);
        FIND(slot, known, mix(0, (uintptr_t)handle), other, ITEMS(page->text_objects, TextObject)[other].handle == handle)
        if (!*slot) {
            ADD(page->text_objects, TextObject) = (TextObject){.handle = handle};
            *slot = COUNT(page->text_objects, TextObject);
        }
        token->object = *slot - 1;
        ITEMS(page->text_objects, TextObject)[token->object].sample = middle;
    }
    free(known.slots);
}

/* Splits the text into words, and gives their distinct settings and the number of words in each. */
EXPORT void find_words(Page *page, const Code *codes, int length, int has_tracked_spaces) {
    List *results = fresh_results(page), keys = {0};
    page->text.bytes = 0;
    memcpy(grow(&page->text, length * sizeof(Code)), codes, length * sizeof(Code));
    split_into_tokens(page, has_tracked_spaces);
    find_text_objects(page);
    TextObject *objects = ITEMS(page->text_objects, TextObject);
    Index known = new_index(COUNT(page->text_objects, TextObject));
    for (int at = 0; at < COUNT(page->text_objects, TextObject); at++) {
        Key key = key_of(page, objects[at]);
        int *slot;
        FIND(slot, known, hash_of(&key), other, !memcmp(&ITEMS(keys, Key)[other], &key, sizeof key))
        if (!*slot) {
            ADD(keys, Key) = key;
            ADD(results[0], Setting) = setting_of(page, key, objects[at].sample);
            ADD(results[1], int) = 0;
            *slot = COUNT(keys, Key);
        }
        objects[at].setting = *slot - 1, objects[at].is_invisible = key.render_mode == RENDER_MODE_INVISIBLE;
        FPDFText_GetCharOrigin(page->text_page, objects[at].sample, &objects[at].x, &objects[at].y);
    }
    for (int at = 0; at < COUNT(page->tokens, Token); at++)
        ITEMS(results[1], int)[objects[ITEMS(page->tokens, Token)[at].object].setting]++;
    free(known.slots);
    release(&keys);
}

/* Gives the start, end and setting of each word that `find_words` found. */
EXPORT void read_tokens(Page *page) {
    List *found = fresh_results(page);
    for (int at = 0; at < COUNT(page->tokens, Token); at++) {
        Token token = ITEMS(page->tokens, Token)[at];
        token.object = ITEMS(page->text_objects, TextObject)[token.object].setting;
        ADD(*found, Token) = token;
    }
}
