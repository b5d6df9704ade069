/* Placing a page's words on the sheet. Most are placed by their two ends, and the rest letter by letter. */
#include <string.h>

#include "words.h"

/* Every word's box has this share of its em above and below the baseline, as in model/sheet.py. */
static const double ASCENT_EM = 0.8, DESCENT_EM = 0.2;
/* A word wider than this for each letter may hide a gap. */
static const double MAX_LETTER_WIDTH_EM = 1.05;
static const double MAX_GAP_IN_WORD_EM = 0.6, MAX_GAP_AFTER_CLUSTER_EM = 3.0;
/* A letter whose box ends this far below the baseline is on the next line. */
static const double MAX_DEPTH_EM = 1.1;
static const double MIN_LINE_STEP_EM = 0.8;
static const double MIN_SCRIPT_SPACE_EM = 0.2;

/* What Python made of a setting: its em in points, and its degrees from the sheet's reading direction. */
typedef struct { double size, angle; } Style;
typedef struct { Matrix from_user; double width, height; } Sheet;

typedef struct {
    const Page *page;
    const Sheet *sheet;
    List pieces, codes, letters;
    /* Of the token in hand: */
    int setting;
    double size, baseline;
    bool is_turned, is_invisible;
} Placing;

static Rect box_on_sheet(const Placing *p, int index) {
    return transform(loose_box(p->page, index), p->sheet->from_user);
}

static void start_word(Placing *p, Rect box) {
    int at = COUNT(p->codes, Code);
    double baseline = box.bottom - DESCENT_EM * p->size;
    bool is_level = !p->is_turned && !p->is_invisible;
    ADD(p->pieces, Piece) = (Piece){{at, at}, box, p->size, baseline, p->setting, .next = -1, .is_level = is_level};
}

static void add_letter(Placing *p, Code code) {
    if (is_control(code) && code != LINE_END_HYPHEN) return;
    ADD(p->codes, Code) = code == LINE_END_HYPHEN ? '-' : code;
    LAST(p->pieces, Piece).text.end++;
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
    if (!(top < last.bottom && last.bottom < baseline + MAX_DEPTH_EM * size)) return false;
    start_word(p, (Rect){first.left, top, last.right, baseline + DESCENT_EM * size});
    memcpy(grow(&p->codes, length * sizeof(Code)), codes + token.start, length * sizeof(Code));
    LAST(p->pieces, Piece).text.end += length;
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
    /* A cluster's box may be that of its first glyph alone, and its spaces have been seen to. */
    return gap > (has_clusters(code) ? MAX_GAP_AFTER_CLUSTER_EM : MAX_GAP_IN_WORD_EM) * p->size;
}

/* Places a word that is turned, cropped, right to left, or really several words. */
static void place_letters(Placing *p, Token token) {
    find_shown_letters(p, token);
    const Letter *letters = ITEMS(p->letters, Letter);
    double size = p->size, baseline = p->baseline;
    for (int at = 0; at < COUNT(p->letters, Letter); at++) {
        Rect box = letters[at].box;
        if (!p->is_turned) {
            bool is_on_line = box.top < baseline && baseline < box.bottom + MAX_GAP_IN_WORD_EM * size;
            double level = is_on_line ? baseline : box.bottom - DESCENT_EM * size;
            box.top = level - ASCENT_EM * size, box.bottom = level + DESCENT_EM * size;
        }
        Rect *word = at ? &LAST(p->pieces, Piece).box : NULL;
        if (!word || is_apart(p, *word, letters[at].code, box)) start_word(p, box);
        else if (p->is_turned || box.top >= word->bottom - DESCENT_EM * size) *word = around(*word, letters[at].box);
        else word->left = least(word->left, box.left), word->right = most(word->right, box.right);
        add_letter(p, letters[at].code);
    }
}

/* Takes out the pieces that are empty, or printed over an earlier copy. */
static void drop_copies(Placing *p) {
    Piece *pieces = ITEMS(p->pieces, Piece);
    List prints = {0};
    int count = COUNT(p->pieces, Piece), kept = 0;
    for (int at = 0; at < count; at++)
        ADD(prints, Print) = (Print){pieces[at].text, pieces[at].box.left, pieces[at].box.top, pieces[at].size / 2, false};
    mark_copies(ITEMS(p->codes, Code), ITEMS(prints, Print), count);
    for (int at = 0, last = -2; at < count; at++) {
        if (pieces[at].text.start == pieces[at].text.end || ITEMS(prints, Print)[at].is_copy) continue;
        pieces[at].is_attached &= last == at - 1;
        pieces[kept++] = pieces[at], last = at;
    }
    p->pieces.bytes = kept * sizeof(Piece);
    release(&prints);
}

static int weight_of(Piece piece) { return piece.script ? 0 : piece.text.end - piece.text.start; }

/* Writes the word that begins with a piece. It has the height and setting of its longest part on the baseline. */
static void write_word(const Placing *p, Piece piece, List *results) {
    Piece main = piece, last = {0};
    for (Rect box = piece.box;; last = piece, piece = ITEMS(p->pieces, Piece)[piece.next]) {
        if (last.script && piece.script != last.script) ADD(results[0], Code) = SCRIPT_END;
        if (piece.script && piece.script != last.script) ADD(results[0], Code) = piece.script;
        else if (piece.script && piece.box.left - last.box.right > MIN_SCRIPT_SPACE_EM * piece.size)
            ADD(results[0], Code) = SCRIPT_SPACE;
        size_t bytes = (piece.text.end - piece.text.start) * sizeof(Code);
        memcpy(grow(&results[0], bytes), ITEMS(p->codes, Code) + piece.text.start, bytes);
        box = around(box, piece.box);
        if (weight_of(piece) > weight_of(main)) main = piece;
        if (piece.next >= 0) continue;
        if (piece.script) ADD(results[0], Code) = SCRIPT_END;
        ADD(results[0], Code) = ' ';
        ADD(results[1], Rect) = main.is_level ? (Rect){box.left, main.box.top, box.right, main.box.bottom} : box;
        ADD(results[2], int) = main.setting;
        return;
    }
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
        p.is_invisible = object.is_invisible;
        int first = COUNT(p.pieces, Piece);
        if (!place_whole(&p, token)) place_letters(&p, token);
        if (first < COUNT(p.pieces, Piece)) ITEMS(p.pieces, Piece)[first].is_attached = token.is_attached;
    }
    drop_copies(&p);
    move_late_scripts(ITEMS(p.codes, Code), &p.pieces);
    Piece *pieces = ITEMS(p.pieces, Piece);
    join_scripts(ITEMS(p.codes, Code), pieces, COUNT(p.pieces, Piece));
    join_fallback_letters(ITEMS(p.codes, Code), pieces, COUNT(p.pieces, Piece));
    List *results = fresh_results(page);
    for (int at = 0; at < COUNT(p.pieces, Piece); at++)
        if (!pieces[at].is_rest) write_word(&p, pieces[at], results);
    release(&p.pieces);
    release(&p.codes);
    release(&p.letters);
}
