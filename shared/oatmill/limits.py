"""What one document may ask of the engine. Each limit is refused quickly, by name."""

import os

from oatmill.errors import TooLarge

MAX_FILE_BYTES = 1 << 30
MAX_PAGES = 10_000

# A page that takes longer is reported as unread, and the rest of the document goes on.
NATIVE_PAGE_SECONDS = 30.0
OCR_PAGE_SECONDS = 90.0
# Opening may mean repairing the whole file, which takes longer than any page.
OPEN_SECONDS = 120.0

# What a worker and the Tesseract program that it runs may allocate together: room for any sound page.
WORKER_MEMORY_BYTES = 1792 << 20
# What a function needs beside that. Its own process takes 80 MB, and 340 MB with eight of the largest
# pages on their way to OCR. The worker's libraries take 75 MB.
FUNCTION_RESERVE_BYTES = 448 << 20

# PDFium decodes an image whole, and draws nothing, without an error, if memory runs short.
# An A0 sheet scanned at 300 dpi has 140 million pixels.
MAX_IMAGE_PIXELS = 150_000_000

# Of a picture that is drawn for OCR. Tesseract keeps coordinates in 16 bits.
MAX_RENDER_PIXELS, MAX_RENDER_SIDE = 25_000_000, 30_000

# A page's picture adds about 250 kB to the wireframe, so a longer document's wireframe is bare.
MAX_PICTURED_PAGES = 100

# Of an XFA form: each of its XML packets, and the nodes that are read as its data repeats its template.
MAX_XFA_BYTES, MAX_XFA_NODES = 16 << 20, 1_000_000

# The OATS schema's own bounds.
MAX_BLOCKS = 100_000
MAX_BLOCK_CHARS = 4096


def worker_memory() -> int:
    """Return a worker's bytes. Lambda kills all of a function's processes when their sum passes its size."""
    if not (megabytes := os.environ.get("AWS_LAMBDA_FUNCTION_MEMORY_SIZE")):
        return WORKER_MEMORY_BYTES
    size = int(megabytes) << 20
    # A small function of someone else's, which uses the library, could not spare the whole reserve.
    return min(WORKER_MEMORY_BYTES, size - min(FUNCTION_RESERVE_BYTES, size // 4))


def check_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise TooLarge(f"The file is larger than the limit of {MAX_FILE_BYTES >> 30} GB.")
