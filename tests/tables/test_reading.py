import csv
import gzip
import io

import polars as pl
import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

from data.errors import InputError
from data.tables import grids
from data.tables.reading import read_table
from petilla.publishing.spreadsheets import to_csv

CLEAN = "cell,type,note\n007,None,café\n8,NA,\n9,basket,5 µm\n"
ROWS = [("007", "None", "café"), ("8", "NA", None), ("9", "basket", "5 µm")]


def workbook(**sheets):
    content = io.BytesIO()
    with xlsxwriter.Workbook(content) as book:
        for title, rows in sheets.items():
            sheet = book.add_worksheet(title)
            for index, row in enumerate(rows):
                sheet.write_row(index, 0, row)
    return content.getvalue()


SHEET = [("cell", "type", "note"), ROWS[0], (8, "NA"), (9.0, "basket", "5 µm")]
FORMS = {
    "clean": CLEAN.encode(),
    "semicolons": CLEAN.replace(",", ";").encode(),
    "tabs": CLEAN.replace(",", "\t").encode(),
    "declared separator": ("sep=|\n" + CLEAN.replace(",", "|")).encode(),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "windows": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "old mac line ends": CLEAN.replace("\n", "\r").encode(),
    "title and notes": ("Panel of May, final\nExported,2026-05-01\n\n" + CLEAN).encode(),
    "empty rows": CLEAN.replace("\n", "\n,,\n \n").encode(),
    "stray spaces": CLEAN.replace(",", " , ").encode(),
    "trailing separators": CLEAN.replace("\n", ",\n").encode(),
    "repeated headings": CLEAN.replace("8,", "cell,type,note\n8,").encode(),
    "gzip": gzip.compress(CLEAN.encode()),
    "workbook": workbook(Notes=[("Read me",)], Data=[("A title",), (), *SHEET]),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_reads_as_the_clean_one(form):
    table = read_table("cells", FORMS[form])
    assert table.frame.columns == ["cell", "type", "note"]
    assert table.frame.rows() == ROWS


def test_rows_are_numbered_as_a_spreadsheet_shows_them():
    assert read_table("t", b'Title\n\ncell,x\n1,"two\nlines"\n\n2,b\n').rows.to_list() == [4, 6]
    assert read_table("t", FORMS["workbook"]).rows.to_list() == [4, 5, 6]


def test_a_bare_na_among_quoted_text_is_missing_as_in_r():
    assert read_table("t", b'"cell";"type"\n1;NA\n2;"basket"\n').frame["type"].to_list() == [None, "basket"]


def test_decimal_commas_do_not_hide_the_semicolons():
    assert read_table("t", b"cell;a;b\nx;1,5;2,5\ny;3,5;4,5\n").frame.row(0) == ("x", "1,5", "2,5")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "is empty"),
        (b"cell,type\n", "no rows"),
        (b"cell,type\n1,a\n2,b\n3,c,d\n", "row 4: 'd' is in a column with no heading"),
        (b'cell,type\n1,"a\n2,b\n', "row 2: a quotation mark"),
        (b"cell,x,x\n1,a,b\n", "two columns are called 'x'"),
        (gzip.compress(CLEAN.encode())[:-9], "damaged gzip"),
        (b"PK\x03\x04junk", "not a readable workbook"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\x81\x8d", "not a table"),
        (workbook(May=SHEET, June=SHEET), "several sheets: May, June"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_is_refused_with_its_cause(content, message):
    with pytest.raises(InputError, match=message):
        read_table("t", content)


def test_a_sheet_can_be_chosen():
    assert read_table("t", workbook(May=SHEET[:2], June=SHEET), sheet="june").frame.rows() == ROWS


def test_a_file_that_unpacks_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(grids, "MOST_BYTES", 1000)
    with pytest.raises(InputError, match="the limit for a table"):
        read_table("t", gzip.compress(CLEAN.encode() * 100))


VALUES = st.text("ab0,;\t'\"=+-@ \né", min_size=1, max_size=6).map(str.strip).filter(bool)


@given(st.lists(st.tuples(VALUES, VALUES), min_size=1, max_size=5))
def test_any_text_survives_a_download_and_none_becomes_a_formula(rows):
    frame = pl.DataFrame(rows, ["cell", "value"], orient="row")
    saved = to_csv(frame)
    for record in csv.reader(io.StringIO(saved)):
        assert all(value[0] not in "=+-@" or value[1:].isdigit() for value in record)
    assert read_table("t", saved.encode()).frame.equals(frame)
