import random
import string

import pytest

from oatmill.formats.garbled import has_no_characters, looks_garbled
from tests.pdfs import PROSE

SOUND = {
    "German": "Der Müller wog zwölf Säcke, bevor die Lieferung frühmorgens zurückgeschickt wurde. Jeder Sack trug ein Datum.",
    "Polish": "Młynarz ważył wszystkie worki przed wysyłką, gdyż każdy odbiorca sprawdzał przesyłkę bardzo skrupulatnie zwykle wczesnym rankiem.",
    "Czech": "Mlynář zvážil všechny pytle, když vítr strhl střechu skladu, a zprávu poslal kupcům vzhledem k velkým zmrzlým zásobám.",
    "Finnish": "Mylläri punnitsi kaikki kaurasäkit ennen aamun kuljetusta, ja jokainen pussi merkittiin huolellisesti kirjanpitoon joulukuussa.",
    "Welsh": "Pwysodd y melinydd bob sach cyn y cyflwyniad, ac ysgrifennwyd dyddiad y cynhaeaf wrth ymyl pob bwndel gwyn yn ofalus iawn.",
    "Hungarian": "A molnár megmérte az összes zsákot, hogy egyetlen szem gabona vagy zab sem vesszen el, majd vissza is vitte azokat gyorsan.",
    "Vietnamese": "Người thợ xay đã cân từng bao yến mạch trước khi giao hàng vào buổi sáng, và ghi ngày thu hoạch lên trên mỗi bao.",
    "Russian": "Мельник взвесил овёс перед утренней доставкой, и каждый мешок был пересчитан и помечен датой урожая.",
    "Greek": "Ο μυλωνάς ζύγισε τη βρώμη πριν από την πρωινή παράδοση και κάθε σακί μετρήθηκε με προσοχή.",
    "Japanese": "製粉所の主人は朝の配達の前にオート麦の重さを量り、すべての袋に収穫日を記しました。倉庫の点検は来週行います。",
    "Chinese": "磨坊主在早晨送货之前称量了燕麦，每一个袋子都经过清点，并且标上了收获的日期和仓库编号。",
    "Japanese with commands": "組版には uplatex を使い、文献は upbibtex と pbibtex で、索引は upmendex で処理します。最後に dvipdfmx か pxjahyper を実行します。",
    "Serbian with commands": "Пакете прегледајте помоћу dpkg или dpkgsig мрежу помоћу ifup ifdown rsync sshd и wget а датотеке помоћу gzip bzcmp chmod mkfs и xzgrep",
    "figures": "1,204 1,377 14.4% $860 (799) -7.1% 432 518 19.9% 2,951 3,046 3.2% " * 4,
    "formulas": "f(x) = ∑ aᵢ xⁱ, ∀x ∈ ℝ: |x − y| < δ ⇒ |f(x) − f(y)| < ε; dy/dx = kxy; sin cos exp log " * 3,
    "code": "if (!buf || n <= 0) { fprintf(stderr, \"%s\\n\", argv[0]); return -1; } while (*ptr++ != '#') idx ^= k & 0xff; $x = @y;",
    "hashes": "commit 9fceb02d0ae598e95dc970b74767f19372d61af8 QmFzZTY0IGlzIG5vdCBnYXJiYWdl xkcd zfs qemu",
    "contents": "Preface . . . . . . . . . . . . 3 Index ........................ 9 ____________________",
}


@pytest.mark.parametrize("text", SOUND.values(), ids=SOUND)
def test_sound_text_is_not_suspected(text):
    assert not looks_garbled(text)
    assert not has_no_characters(text)


def test_every_shifted_alphabet_is_suspected():
    text, letters = " ".join(PROSE).lower(), string.ascii_lowercase
    shifted = {by: text.translate(str.maketrans(letters, letters[by:] + letters[:by])) for by in range(1, 26)}
    assert [by for by, garbage in shifted.items() if not looks_garbled(garbage)] == []


def test_nearly_every_shuffled_alphabet_is_suspected():
    text, letters, chance = " ".join(PROSE).lower(), string.ascii_lowercase, random.Random(0)
    maps = [str.maketrans(letters, "".join(chance.sample(letters, 26))) for _ in range(1000)]
    assert sum(looks_garbled(text.translate(shuffle)) for shuffle in maps) >= 990
