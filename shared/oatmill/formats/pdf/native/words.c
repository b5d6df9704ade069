/* Placing a page's words on the sheet. Most are placed by their two ends, and the rest letter by letter. */
#include <string.h>

#include "letters.h"

/* Every word's box has this share of its em above and below the baseline, as in model/sheet.py. */
static const double ASCENT_EM = 0.8, DESCENT_EM = 0.2;
/* A word wider than this for each letter may hide a gap. */
static const double MAX_LETTER_WIDTH_EM = 1.05;
static const double MAX_GAP_IN_WORD_EM = 0.6;
/* A letter whose box ends this far above the baseline is raised, and this far below it is on the next line. */
static const double MIN_RAISE_EM = 0.05, MAX_DEPTH_EM = 1.1;
static const double MIN_LINE_STEP_EM = 0.8;
enum { FIRST_IDEOGRAPH = 0x2E80 };

/* What Python made of a setting: its em in points, and its degrees from the sheet's reading direction. */
typedef struct { double size, angle; } Style;
typedef struct { Matrix from_user; double width, height; } Sheet;
typedef struct { Span text; Rect box; int setting; } Word;

typedef struct {
    const Page *page;
    const Sheet *sheet;
    List words, codes, letters;
    /* Of the token in hand: */
    int setting;
    double size, baseline;
    bool is_turned;
} Placing;

static Rect box_on_sheet(const Placing *p, int index) {
    return transform(loose_box(p->page, index), p->sheet->from_user);
}

static void start_word(Placing *p, Rect box) {
    int at = COUNT(p->codes, Code);
    ADD(p->words, Word) = (Word){{at, at}, box, p->setting};
}

static void add_letter(Placing *p, Code code) {
    if (is_control(code) && code != LINE_END_HYPHEN) return;
    ADD(p->codes, Code) = code == LINE_END_HYPHEN ? '-' : code;
    LAST(p->words, Word).text.end++;
}

/* Places a word that is upright, whole on the sheet and on one line, and says whether it was such. */
static bool place_whole(Placing *p, Token token) {
    const Code *codes = ITEMS(p->page->text, Code);
    double size = p->size, baseline = p->baseline, top = baseline - ASCENT_EM * size;
    int length = token.end - token.start;
    if (p->is_turned || !(size <= baseline && baseline <= p->sheet->height)) return false;
    for (int at = token.start; at < token.end; at++)
        if (!is(codes[at], PRINTABLE) || is(codes[at], RIGHT_TO_LEFT)) return false;
    Rect first = box_on_sheet(p, token.start), last = length > 1 ? box_on_sheet(p, token.end - 1) : first;
    double width = last.right - first.left;
    if (!(first.left >= 0 && last.right <= p->sheet->width && width > 0 && width <= MAX_LETTER_WIDTH_EM * size * length))
        return false;
    bool ends_in_number = is(codes[token.end - 1], DIGIT) && (length == 1 || is(codes[token.end - 2], DIGIT));
    double highest = ends_in_number ? baseline - MIN_RAISE_EM * size : top;
    if (!(highest < last.bottom && last.bottom < baseline + MAX_DEPTH_EM * size)) return false;
    start_word(p, (Rect){first.left, top, last.right, baseline + DESCENT_EM * size});
    memcpy(grow(&p->codes, length * sizeof(Code)), codes + token.start, length * sizeof(Code));
    LAST(p->words, Word).text.end += length;
    return true;
}

static void find_shown_letters(Placing *p, Token token) {
    p->letters.bytes = 0;
    for (int at = token.start; at < token.end; at++) {
        Code code = ITEMS(p->page->text, Code)[at];
        Rect box = loose_box(p->page, at);
        if (code != FILLER && holds_centre(p->page->crop, box))
            ADD(p->letters, Letter) = (Letter){code, transform(box, p->sheet->from_user)};
    }
    if (!p->is_turned) put_in_writing_order(ITEMS(p->letters, Letter), COUNT(p->letters, Letter));
}

static bool is_apart(const Placing *p, Rect word, Code code, Rect box) {
    /* Only ideographs are written downwards: other upright letters under each other are on two lines. */
    if (!p->is_turned && code < FIRST_IDEOGRAPH && box.top - word.top > MIN_LINE_STEP_EM * p->size) return true;
    double gap = most(most(box.left - word.right, word.left - box.right), most(box.top - word.bottom, word.top - box.bottom));
    return gap > MAX_GAP_IN_WORD_EM * p->size;
}

/* Places a word that is turned, cropped, right to left, or really several words. */
static void place_letters(Placing *p, Token token) {
    find_shown_letters(p, token);
    const Letter *letters = ITEMS(p->letters, Letter);
    double size = p->size, baseline = p->baseline;
    bool was_raised = false;
    for (int at = 0; at < COUNT(p->letters, Letter); at++) {
        Rect box = letters[at].box;
        bool is_raised = !p->is_turned && box.bottom < baseline - MIN_RAISE_EM * size;
        /* A note's mark must not add a digit to the number before it. */
        bool is_mark = at && is_raised && !was_raised && is(letters[at].code, DIGIT) && is(letters[at - 1].code, DIGIT);
        was_raised = is_raised;
        if (!p->is_turned) {
            bool is_on_line = box.top < baseline && baseline < box.bottom + MAX_GAP_IN_WORD_EM * size;
            double level = is_on_line ? baseline : box.bottom - DESCENT_EM * size;
            box.top = level - ASCENT_EM * size, box.bottom = level + DESCENT_EM * size;
        }
        Rect *word = at ? &LAST(p->words, Word).box : NULL;
        if (!word || is_mark || is_apart(p, *word, letters[at].code, box)) start_word(p, box);
        else if (p->is_turned || box.top >= word->bottom - DESCENT_EM * size) *word = around(*word, letters[at].box);
        else word->left = least(word->left, box.left), word->right = most(word->right, box.right);
        add_letter(p, letters[at].code);
    }
}

static void write_words(const Placing *p, const Style *styles, List *results) {
    const Word *words = ITEMS(p->words, Word);
    List prints = {0};
    for (int at = 0; at < COUNT(p->words, Word); at++) {
        Word word = words[at];
        ADD(prints, Print) = (Print){word.text, word.box.left, word.box.top, styles[word.setting].size / 2, false};
    }
    mark_copies(ITEMS(p->codes, Code), ITEMS(prints, Print), COUNT(prints, Print));
    for (int at = 0; at < COUNT(p->words, Word); at++) {
        size_t bytes = (words[at].text.end - words[at].text.start) * sizeof(Code);
        if (!bytes || ITEMS(prints, Print)[at].is_copy) continue;
        memcpy(grow(&results[0], bytes), ITEMS(p->codes, Code) + words[at].text.start, bytes);
        ADD(results[0], Code) = ' ';
        ADD(results[1], Rect) = words[at].box;
        ADD(results[2], int) = words[at].setting;
    }
    release(&prints);
}

/* Gives the texts, each ended by a space, the boxes and the settings of the words that `find_words` found. */
EXPORT void place_words(Page *page, const Style *styles, const Sheet *sheet) {
    Placing p = {.page = page, .sheet = sheet};
    grow(&p.codes, 0);
    for (int at = 0; at < COUNT(page->tokens, Token); at++) {
        Token token = ITEMS(page->tokens, Token)[at];
        TextObject object = ITEMS(page->text_objects, TextObject)[token.object];
        p.setting = object.setting;
        p.size = styles[object.setting].size, p.is_turned = styles[object.setting].angle != 0;
        p.baseline = sheet->from_user.b * object.x + sheet->from_user.d * object.y + sheet->from_user.f;
        if (!place_whole(&p, token)) place_letters(&p, token);
    }
    write_words(&p, styles, fresh_results(page));
    release(&p.words);
    release(&p.codes);
    release(&p.letters);
}
