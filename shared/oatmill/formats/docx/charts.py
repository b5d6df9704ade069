"""Read a chart as its titles and a table, from the values that are saved with it."""

from collections.abc import Callable, Iterator

from msgspec import Struct

from oatmill.formats.docx.items import StoryElement, text_item
from oatmill.formats.docx.markup import CX, A, C, Node, drawing_text, is_true, number
from oatmill.formats.docx.number_formats import excel_number
from oatmill.formats.docx.tables import plain_table

# A text by its place in a series.
Points = dict[int, str]


class _Series(Struct):
    name: str
    categories: Points
    values: Points


def read_chart(root: Node, warn: Callable[[str], None]) -> Iterator[StoryElement]:
    """Yield the titles as captions, then a table for each set of series that share their categories."""
    titles = [_title(node) for node in root.iter(f"{C}title", f"{CX}title") if not _is_of_categories(node)]
    yield from (text_item("caption", title) for title in titles if title)
    corner = next((_title(node) for node in root.iter(f"{C}title") if _is_of_categories(node)), "")
    groups: dict[tuple[tuple[int, str], ...], list[_Series]] = {}
    for series in (*_series(root), *_newer_series(root)):
        if series.values:
            # A series that names no categories has those of the first.
            key = tuple(series.categories.items()) or next(iter(groups), ())
            groups.setdefault(key, []).append(series)
        else:
            warn("a chart's values are not saved with it, so they were left out")
    for key, group in groups.items():
        categories = dict(key)
        places = sorted({*categories, *(at for series in group for at in series.values)})
        columns = [(corner, categories)] * bool(categories) + [(one.name, one.values) for one in group]
        yield plain_table([name for name, _ in columns], places, [points for _, points in columns])


def _is_of_categories(title: Node) -> bool:
    axis = title.getparent()
    return axis is not None and axis.tag in (f"{C}catAx", f"{C}dateAx")


def _title(node: Node | None) -> str:
    if node is None:
        return ""
    typed = [drawing_text(paragraph) for paragraph in node.iter(f"{A}p")]
    cached = [value.text or "" for value in node.iter(f"{C}v", f"{CX}v")]
    return " ".join(" ".join(typed).split() or " ".join(cached).split())


def _series(root: Node) -> Iterator[_Series]:
    setting = root.find(f"{C}date1904")
    from_1904 = setting is not None and is_true(setting.get("val", "1"))
    for node in root.iterfind(f"{C}chart/{C}plotArea/*/{C}ser"):
        name = _title(node.find(f"{C}tx"))
        categories = _points(next(node.iterchildren(f"{C}cat", f"{C}xVal"), None), "", from_1904)
        own = node.find(f"{C}dLbls/{C}numFmt")
        code = "" if own is None or is_true(own.get("sourceLinked")) else own.get("formatCode", "")
        values = next(node.iterchildren(f"{C}val", f"{C}yVal"), None)
        if values is not None and next(values.iter(f"{C}numCache", f"{C}numLit"), None) is None:
            yield _Series(name, categories, {})
        elif points := _points(values, code, from_1904):
            yield _Series(name, categories, points)
        if sizes := _points(node.find(f"{C}bubbleSize"), "", from_1904):
            yield _Series(f"{name} (size)".lstrip(), categories, sizes)


def _points(data: Node | None, code: str, from_1904: bool) -> Points:
    if data is None:
        return {}
    if levels := data.findall(f"*/*/{C}lvl"):
        return _nested([_points(level, "", from_1904) for level in levels])
    usual = data.findtext(f".//{C}formatCode")
    is_numeric = next(data.iter(f"{C}numCache", f"{C}numLit"), None) is not None
    points = {}
    for point in data.iter(f"{C}pt"):
        text = point.findtext(f"{C}v") or ""
        shown = (
            excel_number(text, code or point.get("formatCode") or usual or "", from_1904)
            if is_numeric
            else text
        )
        points[number(point.get("idx")) or 0] = shown
    return points


def _nested(levels: list[Points]) -> Points:
    """Join categories that are given from the innermost out, where an outer one holds until the next."""
    current: dict[int, str] = {}
    joined = {}
    for at in sorted({at for level in levels for at in level}):
        current |= {depth: level[at] for depth, level in enumerate(levels) if at in level}
        joined[at] = " ".join(current[depth] for depth in sorted(current, reverse=True))
    return joined


def _newer_series(root: Node) -> Iterator[_Series]:
    """Yield the series of the kinds that came with Word 2016, such as waterfalls and funnels."""
    data = {node.get("id"): node for node in root.iterfind(f"{CX}chartData/{CX}data")}
    for node in root.iter(f"{CX}series"):
        reference = node.find(f"{CX}dataId")
        own = None if reference is None else data.pop(reference.get("val"), None)
        if own is not None and not is_true(node.get("hidden")):
            categories = _nested([_level(level) for level in own.iterfind(f"{CX}strDim/{CX}lvl")])
            values = own.find(f"{CX}numDim/{CX}lvl")
            yield _Series(_title(node.find(f"{CX}tx")), categories, {} if values is None else _level(values))


def _level(level: Node) -> Points:
    code = level.get("formatCode")
    texts = ((number(point.get("idx")) or 0, point.text or "") for point in level.iterchildren(f"{CX}pt"))
    return {at: text if code is None else excel_number(text, code) for at, text in texts}
