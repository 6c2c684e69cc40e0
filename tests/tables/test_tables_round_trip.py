"""A table in any mixture of forms reads back equal; no row is lost, and no values merge."""

import csv
import io
import re
import warnings
from decimal import Decimal

import openpyxl
import pandas as pd
from hypothesis import given, settings
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal

from companion._tables.table import parse, split
from companion.tables import read_table

NAMES = ["label", "Score", "größe (m)", "<b>x</b>", "$a_$", "weight, kg", 'the "y"', "p;q", "x1"]
WORDS = ["ill", "Well", "très bien", "yes, sure", "a;b"]


@st.composite
def tables(draw):
    """Each kind of column, beside one of halves, which shows what the decimal mark is."""
    rows = draw(st.integers(3, 8))
    kinds = [
        st.sampled_from(WORDS),
        st.integers(-(10**7), 10**7),
        st.decimals(-(10**5), 10**5, places=3),
        st.decimals(0, 1, places=4) | st.none(),
    ]
    chosen = draw(st.lists(st.sampled_from(kinds), min_size=1, max_size=4))
    columns = [draw(st.lists(kind, min_size=rows, max_size=rows)) for kind in chosen]
    columns.insert(draw(st.integers(0, len(columns))), [Decimal("0.5") + i for i in range(rows)])
    return dict(zip(draw(st.permutations(NAMES)), columns, strict=False))


def expected(table):
    def column(values):
        if isinstance(values[0], str):
            return values
        return [float("nan" if value is None else value) for value in values]

    return pd.DataFrame({name: column(values) for name, values in table.items()})


def untidy(draw, table, write):
    """The table's rows among a title, empty rows and empty columns."""
    pad = draw(st.sampled_from(["{}", " {}", "{} ", "\u00a0{} "])).format
    case = draw(st.sampled_from([str, str.title]))
    rows = [[pad(case(name)) for name in table]]
    for row in zip(*table.values(), strict=True):
        rows.append([pad(cell) if isinstance(cell, str) else write(cell) for cell in row])
    for place in draw(st.lists(st.integers(0, len(table)), max_size=2)):
        rows = [[*row[:place], "", *row[place:]] for row in rows]
    for place in draw(st.lists(st.integers(0, len(rows)), max_size=3)):
        rows.insert(place, draw(st.sampled_from([[], [""] * max(map(len, rows))])))
    return draw(st.sampled_from([[], [["Results"]], [["Run 2, final"], []]])) + rows


def noted(path, **options):
    with warnings.catch_warnings(record=True, action="always") as notes:
        return read_table(path, **options), [str(note.message) for note in notes]


def check(path, table, encoding=None):
    whole, notes = noted(path)
    if any("does not name its encoding" in note for note in notes):
        assert encoding == "cp1252"  # a few accents can pass for another script
        whole, notes = noted(path, encoding=encoding)
    assert all(note.startswith("Left out above the table") for note in notes)
    assert [name.casefold() for name in whole] == [name.casefold() for name in table]
    whole.columns = list(table)
    assert_frame_equal(whole, expected(table), check_dtype=False, check_exact=True)


@settings(max_examples=80, deadline=None, derandomize=True)
@given(tables(), st.data())
def test_text_files(tmp_path_factory, table, data):
    def pick(*options):
        return data.draw(st.sampled_from(options))

    marks = pick((".", ""), (".", ","), (".", "'"), (",", ""), (",", "."), (",", "\u00a0"))
    percent = pick("", "%", " %")

    def write(number):
        if number is None:
            return ""
        sign = percent if isinstance(number, Decimal) else ""
        text = f"{Decimal(number).scaleb(2 if sign else 0):,f}"
        if sign and "." not in text:
            text += ".0"
        return text.translate({ord("."): marks[0], ord(","): marks[1]}) + sign

    text = io.StringIO()
    csv.writer(
        text,
        delimiter=pick(",", ";", "\t"),
        lineterminator=pick("\n", "\r\n", "\r"),
        quoting=pick(csv.QUOTE_MINIMAL, csv.QUOTE_ALL),
    ).writerows(untidy(data.draw, table, write))
    path = tmp_path_factory.getbasetemp() / "round-trip.csv"
    encoding = pick("utf-8", "utf-8-sig", "utf-16", "cp1252")
    path.write_bytes(text.getvalue().encode(encoding))
    check(path, table, encoding)


@settings(max_examples=20, deadline=None, derandomize=True)
@given(tables(), st.data())
def test_workbooks(tmp_path_factory, table, data):
    book = openpyxl.Workbook()
    for row in untidy(data.draw, table, lambda number: number):
        book.active.append(row)
    path = tmp_path_factory.getbasetemp() / "round-trip.xlsx"
    book.save(path)
    check(path, table)


CELLS = ["", "", "ill", "well", "y", "s", "0", "1", "0.5", "NA", "Total", "[kg]", "#", "A note"]


def named_rows(notes):
    """The rows that the notes say were left out."""
    above = re.findall(r"above the table: rows? (\d+)(?: to (\d+))?", " ".join(notes))
    others = re.findall(r"Row (\d+) (?:\(.*\) )?was taken for [a-z ]+ left out", "\n".join(notes))
    spans = [range(int(first), int(last or first) + 1) for first, last in above]
    return {*map(int, others), *(row for span in spans for row in span)}


@settings(max_examples=150, deadline=None, derandomize=True)
@given(
    st.lists(st.lists(st.sampled_from(CELLS), max_size=3), min_size=2, max_size=9),
    st.sampled_from(",;\t"),
    st.sampled_from([None, None, False, 2]),
    st.booleans(),
)
def test_every_row_is_data_or_the_header_or_named_in_a_note(rows, separator, header, padded):
    rows = [row + [""] * (3 - len(row)) * padded for row in rows]
    text = "".join(separator.join(row) + "\n" for row in rows)
    try:
        table = parse(split(text.encode(), None, separator, None, len), header, len)
    except ValueError:
        return  # questioned
    fates = [set(table.rows.tolist()), {table.header} - {None}, named_rows(table.notes)]
    for number, row in enumerate(rows, 1):
        assert not any(row) or sum(number in fate for fate in fates) == 1
    assert all(len(column.values) == len(table.rows) for column in table.columns.values())


SHORT = ["7", "007", "1.1", "1.10", "10", "1E1", "2E400", "3E400", "1E-400", "0", ""]
NUMBERS = st.sampled_from(SHORT + ["9" * nines + last for nines in (15, 17, 20) for last in "12"])
CODES = st.sampled_from(["1a3", "1A3", "a1", "A1", "a_1", "a-1"])


@settings(max_examples=120, deadline=None, derandomize=True)
@given(st.lists(NUMBERS, min_size=2, max_size=5), st.lists(CODES, max_size=2))
def test_different_values_never_become_one(numbers, codes):
    cells = numbers + codes
    text = "x,n\n" + "".join(f"{cell},0.5\n" for cell in cells)
    values = parse(split(text.encode(), None, None, None, len), 1, len).columns["x"].values.tolist()
    read = {cell: value for cell, value in zip(cells, values, strict=True) if cell}
    if codes or any(isinstance(value, str) for value in read.values()):
        assert all(value == cell for cell, value in read.items())
    else:
        assert len(set(read.values())) == len(set(map(Decimal, read)))
