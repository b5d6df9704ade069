import pytest

from oatmill.ocr.vote import vote


def words(text, confidence):
    """Words whose letters are ten pixels wide, and whose spaces have no width."""
    found, left = [], 0
    for word in text.split():
        found.append((word, (left, 0, left + 10 * len(word), 20), confidence))
        left += 10 * len(word)
    return found


@pytest.mark.parametrize(
    ("tesseract", "ppocr", "chosen"),
    [
        (("of the mill", 0.9), ("ofthe mill", 0.99), "of the mill"),
        (("of the mill", 0.4), ("ofthe mill", 0.99), "ofthe mill"),
        (("ofthe mill", 0.9), ("of the mill", 0.99), "of the mill"),
        (("12. 70", 0.9), ("12.70", 0.99), "12.70"),
        (("AB001 122", 0.9), ("AB001122", 0.99), "AB001122"),
        (("strictly", 0.95), ("strlctly", 0.95), "strictly"),
        (("PROGRFSS", 0.95), ("PROGRESS", 0.999), "PROGRESS"),
        (("strictly", 0.7), ("strlctly", 0.9), "strlctly"),
        (("1098", 0.95), ("1099", 0.9), "1099"),
        (("", 0.95), ("oats", 0.9), "oats"),
    ],
)
def test_better_parted_or_clearly_surer_words_stand(tesseract, ppocr, chosen):
    assert " ".join(text for text, _, _ in vote(words(*tesseract), words(*ppocr))) == chosen
