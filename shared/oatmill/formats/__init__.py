"""The registry of input formats. Their readers run only in worker processes, which can be killed."""

from oatmill.formats.docx import DOCX
from oatmill.formats.image import IMAGE
from oatmill.formats.pdf import PDF

# A file goes to the first that recognises it. A PDF's header may stand anywhere near its start, so it is
# last.
FORMATS = {one.name: one for one in (DOCX, IMAGE, PDF)}
