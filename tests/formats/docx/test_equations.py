import pytest

from tests.docx import (
    paragraph,
    row,
    table,
)
from tests.formats.docx.reading import texts


def part(name, *inner):
    content = (one if one.startswith("<") else f"<m:r><m:t>{one}</m:t></m:r>" for one in inner)
    return f"<m:{name}>{''.join(content)}</m:{name}>"


def over(above, below, settings=""):
    return part("f", f"<m:fPr>{settings}</m:fPr>", part("num", above), part("den", below))


def power(base, exponent):
    return part("sSup", part("e", base), part("sup", exponent))


def styled(text, look):
    return f"<m:r><w:rPr>{look}</w:rPr><m:t>{text}</m:t></m:r>"


DELETED = f"<w:del>{part('r', '<m:t>1</m:t>')}</w:del>"
ROOT = part("rad", part("deg"), part("e", power("b", "2"), "-4ac"))


@pytest.mark.parametrize(
    ("terms", "text"),
    [
        (["x=", part("f", part("num", "-b±", ROOT), part("den", "2a"))], "x=(-b±√(b^2-4ac))/(2a)"),
        ([part("sSub", part("e", "a"), part("sub", "n")), "x"], "a_n x"),
        (["2", over("1", "2")], "2 1/2"),
        (["2", part("box", part("e", over("x", "3")))], "2(x/3)"),
        ([over("1", "2"), "mv"], "(1/2)mv"),
        (["1+", over("1", "2"), "=y"], "1+1/2=y"),
        (["6÷", over("1", "2")], "6÷(1/2)"),
        ([over("V", "RT")], "V/(RT)"),
        ([over("1", "(a)(b)")], "1/((a)(b))"),
        ([power(over("a", "b"), "2")], "(a/b)^2"),
        ([power(power("a", "2"), "3")], "(a^2)^3"),
        (["2", power("3", "4")], "2 3^4"),
        ([power("e", "xy")], "e^(xy)"),
        ([part("func", part("fName", "cos"), part("e", over("nx", "L")))], "cos((nx)/L)"),
        (["x=3", over(DELETED, DELETED, "<m:ctrlPr><w:del/></m:ctrlPr>"), "4"], "x=34"),
        (["x=", styled("3", "<w:strike/>"), "4", styled("5", "<w:vanish/>")], "x=~~3~~4"),
        ([styled("x=3", "<w:strike/>")], "~~x=3~~"),
    ],
)
def test_equation_keeps_its_value_on_one_line(terms, text):
    assert texts(paragraph(part("oMath", *terms))) == [text]


def test_equation_does_not_fuse_with_the_digits_beside_it():
    assert texts(paragraph("Take 2", part("oMath", over("1", "2")), "5 times")) == ["Take 2 1/2 5 times"]


def test_equation_outside_a_paragraph_is_read():
    alone = part("oMathPara", part("oMath", "E=mc"))
    assert texts(alone, table(row(f"<w:tc>{part('oMath', 'y')}</w:tc>", "b"))) == ["E=mc", "y\tb"]
