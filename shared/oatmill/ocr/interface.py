"""What an OCR engine does: it takes one upright grey picture, and gives its lines of words."""

from typing import Protocol

from msgspec import Struct
from PIL import Image

from oatmill.geometry import Rect


class OcrLine(Struct):
    """It is measured in pixels. A word is its text, its box and a confidence from 0 to 1."""

    words: list[tuple[str, Rect, float]]
    height: float  # from the descenders to the ascenders, whether or not the line has any
    baseline: float
    starts_paragraph: bool
    angle: int = 0  # degrees clockwise; a turned line's baseline says nothing


class Output(Struct):
    lines: list[OcrLine]

    @property
    def confidence(self) -> float:
        """Return the mean over all letters, so that specks read as marks count for little."""
        words = [(len(text), confidence) for line in self.lines for text, _, confidence in line.words]
        return sum(size * confidence for size, confidence in words) / (sum(size for size, _ in words) or 1)


class Engine(Protocol):
    """A module with these functions is an engine."""

    def version(self) -> str:
        """Raises `OcrUnavailable` if the engine is not installed."""

    def require(self, languages: str) -> None:
        """Raise `OcrUnavailable`, with the remedy, unless it can read all these languages."""

    def run(
        self, grey: Image.Image, languages: str, dpi: float, deadline: float, *, one_block: bool = False
    ) -> Output:
        """Raises `Unreadable` if it fails, or is still busy at the `time.monotonic` deadline."""
