import pytest

from oatmill.errors import Corrupt, PasswordRequired
from oatmill.formats.pdf import file
from tests.pdfs import content_pdf, show


@pytest.fixture(params=[0, 1 << 20], ids=["large", "small"], autouse=True)
def _size(request, monkeypatch):
    monkeypatch.setattr(file, "MAX_BYTES_READ_WHOLE", request.param)


def test_locked_file_opens_with_its_password_only(tmp_path):
    path = tmp_path / "locked.pdf"
    path.write_bytes(content_pdf(show("Total"), password="secret"))
    with pytest.raises(PasswordRequired):
        file.PdfFile(path, ["wrong"])
    opened = file.PdfFile(path, ["wrong", "secret"])
    with opened.page(1) as page:
        assert page.text == "Total"
    opened.close()


def test_file_that_has_gone_is_an_error_of_ours(tmp_path):
    with pytest.raises(Corrupt):
        file.PdfFile(tmp_path / "gone.pdf")
