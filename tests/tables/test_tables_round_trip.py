"""A table written in any mixture of the forms that people use reads back equal."""

import csv
import io
from decimal import Decimal

import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal

from companion.tables import read_table

pytestmark = pytest.mark.filterwarnings("error")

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


def check(path, table):
    read = read_table(path, columns=list(table))
    assert_frame_equal(read, expected(table), check_dtype=False, check_exact=True)
    assert read_table(path).shape == read.shape


@settings(max_examples=100, deadline=None, derandomize=True)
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
    path.write_bytes(text.getvalue().encode(pick("utf-8", "utf-8-sig", "utf-16", "cp1252")))
    check(path, table)


@settings(max_examples=20, deadline=None, derandomize=True)
@given(tables(), st.data())
def test_workbooks(tmp_path_factory, table, data):
    book = openpyxl.Workbook()
    for row in untidy(data.draw, table, lambda number: number):
        book.active.append(row)
    path = tmp_path_factory.getbasetemp() / "round-trip.xlsx"
    book.save(path)
    check(path, table)
