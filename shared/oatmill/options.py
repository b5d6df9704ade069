"""The options, as the library, command line, API and bucket all take them."""

import re
from collections.abc import Iterable, Mapping
from typing import Any, Literal, Self, TypedDict, get_args, get_origin

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator, model_validator

from oatmill.errors import InvalidOption
from oatmill.languages import codes_in
from oatmill.limits import MAX_BLOCKS

_LANGUAGE = re.compile(r"[A-Za-z][A-Za-z0-9_]*(/[A-Za-z0-9_]+)?")
_PAGE_RANGE = re.compile(r"([0-9]{1,9})(?:(-)([0-9]{1,9})?)?")
# The longest token of the vocabulary aside, one character can take four tokens.
_MIN_TOKENS = 4

TableFormat = Literal["auto", "pipe", "html"]


class Options(BaseModel):
    """How to read a document. Build one with `parse_options`, which gives friendly errors."""

    model_config = ConfigDict(extra="forbid", frozen=True, hide_input_in_errors=True)

    use_ocr: bool = Field(default=True, description="Read with OCR the pages that need it, and only those")
    force_ocr: bool = Field(default=False, description="Read every page with OCR")
    ocr_images: bool = Field(default=False, description="Also read the pictures on native pages")
    ocr_language: str = Field(default="eng", description="Languages, such as fra, eng+deu, de or German")
    ocr_engine: Literal["auto", "tesseract", "ppocr"] = Field(
        default="auto", description="tesseract, ppocr, or auto: PP-OCR, if installed, where Tesseract is poor"
    )
    password: str | None = Field(default=None, repr=False, description="Opens a locked PDF")
    hidden_text: bool = Field(default=False, description="Keep text that a reader of the page cannot see")
    comments: bool = Field(default=False, description="Also give a DOCX's comments and a PDF's notes")
    verify: bool = Field(default=False, description="Check native pages' numbers and signs with OCR")
    strict: bool = Field(default=False, description="Fail on a page of zero or negative size")
    pages: str | None = Field(default=None, description="Only these pages, such as 1-5,9 or 20-")
    max_words: int | None = Field(
        default=None, ge=1, description="Stop at the end of the page on which the count is reached"
    )
    blocks: Literal["run", "word", "line", "paragraph"] = Field(
        default="run", description="The record's unit: run, word, line or paragraph"
    )
    max_blocks: int = Field(
        default=MAX_BLOCKS, ge=1, le=MAX_BLOCKS, description="Split a record that has more blocks"
    )
    normalization: bool = Field(
        default=True, description="Plain letters for ligatures, rejoined words, tidy whitespace"
    )
    multicolumn: bool = Field(default=True, description="Read column by column, not straight across")
    strip_footers: bool = Field(default=False, description="Drop text in the bottom 6% of each page")
    strip_furniture: bool = Field(
        default=False, description="Drop running heads, page numbers, line numbers and watermarks"
    )
    page_markers: bool = Field(default=False, description="Mark each page in Markdown with a comment")
    table_format: TableFormat = Field(
        default="auto", description="Tables in Markdown: pipe, html, or auto for HTML where cells span"
    )
    chunker: Literal["heading", "page", "token"] = Field(
        default="heading", description="What a chunk never crosses: heading, page, or token for nothing"
    )
    max_tokens: int = Field(default=512, ge=_MIN_TOKENS, description="Most tokens in a chunk")
    min_tokens: int = Field(default=0, ge=0, description="A chunk with fewer tokens joins its neighbour")
    overlap_tokens: int = Field(default=0, ge=0, description="Tokens that a chunk repeats from the last")

    @field_validator("ocr_language")
    @classmethod
    def _tidy_languages(cls, value: str) -> str:
        codes = codes_in(value)
        if not codes or not all(map(_LANGUAGE.fullmatch, codes)):
            raise ValueError("it should be Tesseract codes such as fra or eng+deu")
        return "+".join(dict.fromkeys(codes))

    @field_validator("pages", mode="before")
    @classmethod
    def _tidy_pages(cls, value: object) -> str | None:
        if isinstance(value, list | tuple | range):
            value = ",".join(map(str, value))
        text = re.sub(r"\s*[-\u2010-\u2015]\s*", "-", str(value).strip().lower())
        if value is None or text == "all":
            return None
        parts = [part for part in re.split(r"[,;\s]+", text) if part]
        for match in map(_PAGE_RANGE.fullmatch, parts or [""]):
            if not match or not 1 <= int(match[1]) <= int(match[3] or match[1]):
                raise ValueError("it should be page numbers from 1 and rising ranges, such as 1-5,9")
        return ",".join(parts)

    @model_validator(mode="after")
    def _sizes_leave_room(self) -> Self:
        if self.overlap_tokens >= self.max_tokens:
            raise ValueError("overlap_tokens should be less than max_tokens")
        if self.min_tokens > self.max_tokens:
            raise ValueError("min_tokens should be at most max_tokens")
        return self

    @property
    def names_language(self) -> bool:
        """Tell whether `ocr_language` was given, since its default is not a choice."""
        return "ocr_language" in self.model_fields_set

    def stored(self) -> dict[str, Any]:
        """Return the options in force, fit to keep: never the password, nor a language that none named."""
        return self.model_dump(exclude={"password"} if self.names_language else {"password", "ocr_language"})

    def page_numbers(self, count: int) -> list[int]:
        """Return the chosen pages of a document that has `count`."""
        chosen: set[int] = set()
        for first, dash, last in _PAGE_RANGE.findall(self.pages or "1-"):
            end = int(last or count) if dash else int(first)
            chosen.update(range(int(first), min(end, count) + 1))
        return sorted(chosen)


class ChunkOptions(TypedDict, total=False):
    """The options that can still change once a document has been read."""

    chunker: Literal["heading", "page", "token"]
    max_tokens: int
    min_tokens: int
    overlap_tokens: int


def with_chunk_options(options: Options, given: ChunkOptions) -> Options:
    """Raises `InvalidOption`."""
    valid = ChunkOptions.__annotations__
    for key in given:
        if key not in valid:
            raise InvalidOption(f"Unknown chunk option {key!r}.", suggest(key, valid))
    return parse_options(options.stored() | dict(given))


def parse_options(given: Mapping[str, Any]) -> Options:
    """Options from keys and values as people type them. Raises `InvalidOption`."""
    values: dict[str, Any] = {}
    for typed_key, value in given.items():
        key = typed_key.strip().lower().replace("-", "_")
        if key not in Options.model_fields:
            raise InvalidOption(f"Unknown option {typed_key!r}.", suggest(key, Options.model_fields))
        values[key] = _tidy(key, value) if isinstance(value, str) and key != "password" else value
    if values.get("password") == "":
        del values["password"]
    try:
        return Options(**values)
    except ValidationError as error:
        raise _explain(error, values) from None


def _tidy(key: str, value: str) -> str | None:
    value = value.strip().strip("'\"")
    field = Options.model_fields[key]
    if field.default is None and value.lower() in ("", "none", "null"):
        return None
    if key.endswith(("_words", "_blocks", "_tokens")) and re.fullmatch(r"\d{1,3}([, ]\d{3})+", value):
        return re.sub("[, ]", "", value)
    return value.lower() if get_origin(field.annotation) is Literal else value


def _explain(error: ValidationError, values: Mapping[str, Any]) -> InvalidOption:
    fault = error.errors()[0]
    cause = fault["msg"].removeprefix("Value error, ").replace("Input should", "it should")
    if not fault["loc"]:
        return InvalidOption(f"The options disagree: {cause}.")
    key = str(fault["loc"][0])
    annotation = Options.model_fields[key].annotation
    choices = get_args(annotation) if get_origin(annotation) is Literal else ()
    if annotation is bool:
        cause, choices = "it should be true or false", ("true", "false")
    shown = "" if key == "password" else f" {values[key]!r}"
    remedy = suggest(str(values[key]), choices) if choices else None
    return InvalidOption(f"Bad value{shown} for the option {key!r}: {cause}.", remedy)


def suggest(typed: str, valid: Iterable[str]) -> str:
    from difflib import get_close_matches

    names = list(valid)
    nearest = get_close_matches(typed.lower(), names, n=1, cutoff=0.4)
    return (f"Did you mean {nearest[0]!r}? " if nearest else "") + f"Choose from: {', '.join(names)}."
