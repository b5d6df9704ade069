"""Find a sheet's tables: detect regions, divide each into cells, and keep those that are tables."""

from collections.abc import Iterable
from itertools import chain, islice

from oatmill.geometry import Rect
from oatmill.layout.tables.detect.borderless import borderless_regions
from oatmill.layout.tables.detect.figure_rows import with_figure_rows
from oatmill.layout.tables.detect.header_above import with_header_above
from oatmill.layout.tables.detect.line_items import Item, add_details, detailed_items, items_to_region
from oatmill.layout.tables.detect.more_columns import as_wide_as_header, with_enclosed_text
from oatmill.layout.tables.detect.numbered_lines import numbered_line_tables
from oatmill.layout.tables.detect.page_headings import between_page_headings, heading_places
from oatmill.layout.tables.detect.part_ruled import MAX_PADDING_EM, part_ruled_regions
from oatmill.layout.tables.detect.ruled import MAX_MISS_PT, MIN_LADDER_RULINGS, ruled_regions
from oatmill.layout.tables.detect.sections import between_headings, encloses_headings
from oatmill.layout.tables.detect.side_by_side import side_by_side
from oatmill.layout.tables.detect.stripes import is_striped
from oatmill.layout.tables.detect.tagged import tagged_tables
from oatmill.layout.tables.detect.titles import between_titles
from oatmill.layout.tables.detect.totals import without_note
from oatmill.layout.tables.detect.typed import barred_tables, typed_rulings
from oatmill.layout.tables.region import FreeText, Region
from oatmill.layout.tables.rulings import Rulings, sheet_to_rulings
from oatmill.layout.tables.structure.bands import region_to_bands
from oatmill.layout.tables.structure.cells import rows_to_table
from oatmill.layout.tables.structure.colon_rows import colon_rows, has_lone_colons
from oatmill.layout.tables.structure.columns import lines_to_edges
from oatmill.layout.tables.structure.offset_headers import edges_under_headers
from oatmill.layout.tables.structure.rows import bands_to_rows
from oatmill.layout.tables.structure.tight_columns import with_columns_parted
from oatmill.layout.tables.structure.tight_headers import with_headers_parted
from oatmill.layout.tables.table import Table
from oatmill.layout.tables.validate.charts import is_chart
from oatmill.layout.tables.validate.content import is_table
from oatmill.layout.tables.wording import names_part
from oatmill.layout.text.fragments import Fragment, rows_of
from oatmill.model import Sheet

# Each region is compared with all that is drawn, so a limit keeps the work linear.
MAX_REGIONS = 100
# Smaller text is not meant to be read: statements fill their empty cells with it.
MIN_LEGIBLE_PT = 1.5


def split_off_tables(
    fragments: list[Fragment], sheet: Sheet, mastheads: Iterable[Rect] = ()
) -> tuple[list[Table], list[Fragment]]:
    """Return the tables among a sheet's upright fragments, and the fragments that are in none."""
    typed = typed_rulings(fragments)
    legible = [f for f in fragments if f.size >= MIN_LEGIBLE_PT and not (typed and f in typed)]
    lines = rows_of(legible)
    if (
        not typed
        and len(lines) == len(legible)
        and len(sheet.rulings) + len(sheet.shades) < MIN_LADDER_RULINGS
    ):
        return [], fragments
    free, rulings = FreeText(lines), sheet_to_rulings(sheet, typed)
    # The firmest evidence first. Each search sees only what the tables before it left.
    tables = tagged_tables(sheet.tags, free) if sheet.tags else []
    tables += barred_tables(free, typed) if typed else []
    numbered = numbered_line_tables(free) if rulings.vertical else []
    tables += numbered
    # A form's rulings run on from these to the grids above and below, which are tables of their own.
    for _, top, _, bottom in (*mastheads, *(table.rect for table in numbered)):
        rulings = rulings.without(top - 1, bottom - 1)
    for items in islice(detailed_items(free, rulings), MAX_REGIONS):
        tables += _take_items(items, free, rulings, sheet)
    searches = (
        ruled_regions(rulings, free),
        part_ruled_regions(rulings, free),
        borderless_regions(rulings, free),
    )
    for region in islice(chain(*searches), MAX_REGIONS):
        region, drawn = _completed(region, free, rulings, sheet)
        if not is_chart(region, drawn, sheet):
            tables += _take_tables(region, drawn, free)
    free.taken.update(f for f in typed if any(_runs_through(f, table) for table in tables))
    taken = free.taken - free.aside
    return tables, [f for f in fragments if f not in taken] if tables else fragments


def _runs_through(ruling: Fragment, table: Table) -> bool:
    left, top, right, bottom = table.rect
    reach = MAX_PADDING_EM * ruling.size
    return ruling.left < right and ruling.right > left and top - reach < ruling.top < bottom + reach


def _completed(region: Region, free: FreeText, rulings: Rulings, sheet: Sheet) -> tuple[Region, Rulings]:
    """Return a region with all of its rows and its header, and the rulings that divide it."""
    has_stripes = region.evidence != "text" and is_striped(region, rulings, sheet)
    if has_stripes:
        region.evidence = "rulings"
    whole = with_header_above(with_figure_rows(region, free, rulings), free, rulings)
    if whole.evidence == "rulings":
        whole = as_wide_as_header(whole, free, rulings)
    if whole.evidence == "text":
        whole = with_enclosed_text(whole, free)
    if whole.evidence != "grid":
        whole = without_note(whole, free)
    drawn = rulings.within(whole.rect, MAX_MISS_PT)
    if has_stripes or (drawn.vertical and is_striped(whole, drawn, sheet)):
        drawn.vertical = []
        whole.evidence = "text" if whole.evidence == "text" else "rulings"
    return whole, drawn


def _take_items(items: list[Item], free: FreeText, rulings: Rulings, sheet: Sheet) -> list[Table]:
    """Return their table, whose columns are found with the details out of the way."""
    details = {fragment for item in items for line in item.details for fragment in line}
    free.taken |= details
    region, drawn = _completed(items_to_region(items), free, rulings, sheet)
    if not (table := _region_to_table(region, drawn, free)):
        free.taken -= details
        return []
    add_details(table, items)
    free.take(region, drawn.horizontal)
    return [table]


def _take_tables(region: Region, rulings: Rulings, free: FreeText) -> list[Table]:
    """Return the region's table, or those that its titles or a gutter part, and mark their text as taken."""
    if places := heading_places(region, free, rulings):
        return _take_parts(between_page_headings(region, places, free, rulings), rulings, free)
    parts = side_by_side(region) or between_titles(region, rulings)
    if tables := _take_parts(parts, rulings, free):
        return tables
    if parts and names_part(region.lines[0]):
        return []
    table = _region_to_table(region, rulings, free)
    if not table:
        return []
    if encloses_headings(region):
        return _take_parts(between_headings(region), rulings, free)
    free.take(region, rulings.horizontal)
    return [table]


def _take_parts(parts: Iterable[Region], rulings: Rulings, free: FreeText) -> list[Table]:
    return [
        table for part in parts for table in _take_tables(part, rulings.within(part.rect, MAX_MISS_PT), free)
    ]


def _region_to_table(region: Region, rulings: Rulings, free: FreeText) -> Table | None:
    lines = with_headers_parted(with_columns_parted(region.lines))
    bands = region_to_bands(Region(region.rect, region.evidence, lines), rulings)
    edges = lines_to_edges([line for band in bands for line in band.lines], rulings.vertical)
    xs = [edge.x for edge in edges]
    rows = bands_to_rows(bands, xs, region)
    if better := edges_under_headers(edges, rows):
        edges, xs = better, [edge.x for edge in better]
        rows = bands_to_rows(bands, xs, region)
    table = rows_to_table(rows, edges, region)
    if region.evidence == "grid" and edges and not any(edge.rulings for edge in edges):
        region.evidence = "rulings"
    if not is_table(table.cells, rows, region, free):
        return None
    # Colons tell the rows of a table, but are no evidence of one.
    if region.evidence != "grid" and has_lone_colons(region.lines):
        return rows_to_table(
            [row for band in bands if band.lines for row in colon_rows(band, xs)], edges, region
        )
    return table
