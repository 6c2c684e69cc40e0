"""Files as people save them read as the clean file does, or get a message that says why not."""

import gzip
import io
import tracemalloc
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from companion import datasets
from companion.tables import read_table

pytestmark = pytest.mark.filterwarnings("error")

TEXT = "café,label,score\nnorth,1,0.9\nsouth,0,0.75\neast,1,0.5\nwest,0,0.25\n"
CLEAN = pd.read_csv(io.StringIO(TEXT))
GERMAN = TEXT.replace(",", ";").replace(".", ",")
PERCENT = "café\tlabel\tscore\nnorth\t1\t90%\nsouth\t0\t75 %\neast\t1\t50%\nwest\t0\t25%\n"


@pytest.fixture
def read(tmp_path):
    def read(content, **options):
        path = tmp_path / "Größe 表 (copy 2).CSV"
        data = content.encode() if isinstance(content, str) else content
        path.write_bytes(data)
        try:
            return read_table(path, **options)
        finally:
            assert path.read_bytes() == data
            assert list(tmp_path.iterdir()) == [path]

    return read


def workbook(**sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        sheet.sheet_state = "hidden" if title == "hidden" else "visible"
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


ROWS = [list(CLEAN), *CLEAN.to_numpy().tolist()]
SAME = {
    "clean": TEXT,
    "semicolons from Windows": GERMAN.replace("\n", "\r\n").encode("cp1252"),
    "title and blanks": "\ufeffScores, second run,\n,,\n"
    + TEXT.replace("label", " label ").replace("east", ",,\neast")
    + "\n",
    "UTF-16 with percent signs": PERCENT.encode("utf-16"),
    "UTF-16 with no mark": TEXT.encode("utf-16-be"),
    "UTF-32": TEXT.encode("utf-32"),
    "old Mac": TEXT.replace("\n", "\r"),
    "doubled returns": TEXT.replace("\n", "\r\r\n"),
    "no last line end": TEXT.strip(),
    "separate accent": TEXT.replace("é", "e\u0301"),
    "sep line": "sep=;\n" + GERMAN,
    "bars": TEXT.replace(",", "|"),
    "aligned with spaces": TEXT.replace(",", "   "),
    "comments": "# made on: Monday, at noon, by hand\n# run: 2\n" + TEXT,
    "NumPy's header": "# " + TEXT,
    "details above": "Rows:,4\nModel,forest\nSeed,7\n\n" + TEXT,
    "group names above": "place,result,result\n" + TEXT,
    "a title with commas": "Scores, run 2, final, really\n" + GERMAN,
    "a long title": "Scores\nof the\nsecond\nrun\non\nMonday\nat noon\n" + TEXT,
    "empty columns": "".join(f",{line.replace(',', ',,')},\n" for line in TEXT.splitlines()),
    "bare separators below": TEXT + ",,\n" * 1_100_000,
    "quoted decimal commas": 'café,label,score\nnorth,1,"0,9"\nsouth,0, "0,75" \n'
    'east,1,"0,5"\nwest,0,"0,25"',
    "workbook": workbook(data=ROWS),
    "workbook with a title": workbook(data=[["Scores"], [], *([None, *row] for row in ROWS)]),
    "workbook of text": workbook(data=[line.split(";") for line in GERMAN.splitlines()]),
    "workbook with a hidden sheet": workbook(hidden=[["a", "b"], [1, 2]], data=ROWS),
}


@pytest.mark.parametrize("form", SAME)
def test_each_form_reads_as_the_clean_file(read, form):
    assert_frame_equal(read(SAME[form]), CLEAN, check_exact=True)


NOTED = {
    'Row 6 ."Total". was taken for a summary': TEXT + "Total,2,2.4\n",
    'Row 7 ."Source: us". was taken for a remark': TEXT + "\nSource: us,,\n",
    "Row 2 was taken for units": TEXT.replace("north", ",,[%]\nnorth"),
    '2 sheets, "data" was read': workbook(cover=[["Results"], ["by us"]], data=ROWS),
}


@pytest.mark.parametrize("note", NOTED)
def test_what_is_left_out_is_named(read, note):
    with pytest.warns(UserWarning, match=note):
        assert_frame_equal(read(NOTED[note]), CLEAN)


@pytest.mark.parametrize("path", [datasets.CARS, datasets.TUMOURS])
def test_bundled_files_read_as_pandas_reads_them(path):
    assert_frame_equal(read_table(path), pd.read_csv(path))


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1.234,5", "2"], [1234.5, 2]),
        (["1,234.5", "1,000"], [1234.5, 1000]),
        (["1\u00a0234,5", "1 000"], [1234.5, 1000]),
        (["1'234.5", "−2"], [1234.5, -2]),
        (["12,34,567", "1,000"], [1234567, 1000]),
        (["0,123", "1,234"], [0.123, 1.234]),
        (["7.1%", "0.5", "1e1%"], [0.071, 0.5, 0.1]),
        (["$1,200.50", "-$3", "$-4"], [1200.5, -3, -4]),
        (["1,5E-03", ",5"], [0.0015, 0.5]),
        (["１２．５", "3"], [12.5, 3]),
        (["Inf", "-inf", "1"], [np.inf, -np.inf, 1]),
        (["1", "n/a", "-", "?", "None", "", "NaN"], [1] + [np.nan] * 6),
        (["9007199254740993", "1"], [9007199254740993, 1]),
        (["TRUE", "false"], [True, False]),
        (["Ill", "ill ", "ill", "WELL"], ["ill", "ill", "ill", "WELL"]),
        (["not ill", "Not_ill.", "not ill"], ["not ill"] * 3),
        (["+", "-", "none"], ["+", "-", "none"]),
        (["good", "average", "average"], ["good", "average", "average"]),
    ],
)
def test_cells(read, cells, values):
    table = read("x;n\n" + "".join(f"{cell};7\n" for cell in cells))
    assert_frame_equal(table, pd.DataFrame({"x": values, "n": 7}), check_exact=True)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("score\n0,9\n0,75\n", {"score": [0.9, 0.75]}),
        ("my score\n1\n2\n", {"my score": [1, 2]}),
        ("w, kg;h, m\n1,5;2,5\n3,5;4,5", {"w, kg": [1.5, 3.5], "h, m": [2.5, 4.5]}),
        ("a,b\nx;y;z,1\nu;v;w,2\n", {"a": ["x;y;z", "u;v;w"], "b": [1, 2]}),
        ('a,b\n"x\ny ""z""",1\n5" disk,2\n', {"a": ['x y "z"', '5" disk'], "b": [1, 2]}),
        (",s\n0,0.5\n1,0.25\n", {"column 1": [0, 1], "s": [0.5, 0.25]}),
        ("0,1\n1,0.5\n0,0.25\n", {"0": [1, 0], "1": [0.5, 0.25]}),
        ("Sales\nx,2019\n1,5\n2,6\n", {"x": [1, 2], "2019": [5, 6]}),
        ("s,s\n1,2\n", {"s (column 1)": [1], "s (column 2)": [2]}),
        ("<b>x</b>,$a_$\n1,2\n", {"<b>x</b>": [1], "$a_$": [2]}),
        ("Title\ny,guess\nill,ill\nwell,ill\n", {"y": ["ill", "well"], "guess": ["ill", "ill"]}),
        ("y,s\nill,\nwell,0.5\n", {"y": ["ill", "well"], "s": [np.nan, 0.5]}),
        ("y,s\n1,\n0,\n1,\n0,2\n", {"y": [1, 0, 1, 0], "s": [np.nan] * 3 + [2]}),
        ("x,y\n1.234,1\n", {"x": [1.234], "y": [1]}),
        ("x;y\n1.234;0,5\n", {"x": [1234], "y": [0.5]}),
        ('x,y\n"1,234",0.5\n', {"x": [1234], "y": [0.5]}),
        (workbook(s=[["x", 2.5], [1.234, 1], ["0,5", 2]]), {"x": [1.234, 0.5], "2.5": [1, 2]}),
    ],
)
def test_tables_that_invite_a_misreading(read, text, expected):
    assert_frame_equal(read(text), pd.DataFrame(expected), check_exact=True)


@pytest.mark.parametrize("separator", [",", " ", "\t"])
def test_a_file_with_no_header_keeps_its_first_row(read, separator):
    numbers, file = np.array([[1, 0.9], [0, -0.75], [1, 0.5]]), io.BytesIO()
    np.savetxt(file, numbers, delimiter=separator)
    with pytest.warns(UserWarning, match="No header"):
        assert np.array_equal(read(file.getvalue()), numbers)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("метка;оценка\nболен;0,9\nздоров;0,1", "cp1251"),
        ("ラベル;得点\n陽性;0,9\n陰性;0,1", "cp932"),
        ("płeć;wynik\nmężczyzna;0,9\nkobieta;0,1", "cp1250"),
    ],
)
def test_other_windows_encodings(read, text, encoding):
    with pytest.warns(UserWarning, match=f"read as {encoding}"):
        assert_frame_equal(read(text.encode(encoding)), read(text))
    assert_frame_equal(read(text.encode(encoding), encoding=encoding), read(text))


@pytest.mark.parametrize("text", ["n;x\n1;7\n2;1,234\n", 'n,x\n1,7\n2,"1,234"\n'])
def test_a_number_with_two_readings_is_not_guessed(read, text):
    with pytest.raises(ValueError, match='"x" has "1,234" in row 3.*1234 or 1.234.*decimal='):
        read(text)
    assert read(text, decimal=",").x.tolist() == [7, 1.234]
    assert read(text, decimal=".").x.tolist() == [7, 1234]
    assert read(text, columns=["N"]).N.tolist() == [1, 2]


@pytest.mark.parametrize(
    ("cell", "text", "cause"),
    [
        ("see notes", GERMAN, "not a number"),
        ("#DIV/0!", GERMAN, "not a number"),
        ("1_000", GERMAN, "not a number"),
        ("10²", GERMAN, "not a number"),
        ("0.75", GERMAN, "decimal mark differs"),
        ("75", PERCENT.replace("75 %", "0,75"), "among percentages"),
    ],
)
def test_a_stray_cell_is_named_and_kept(read, cell, text, cause):
    with pytest.warns(UserWarning, match=f'"score" has "{cell}" in row 5, .*{cause}'):
        table = read("Title\n\n" + text.replace("0,75", cell))
    assert table.score[1] == cell
    assert table.label.tolist() == [1, 0, 1, 0]


def test_a_short_row_is_named(read):
    with pytest.warns(UserWarning, match="Row 3 ends before column 3"):
        assert read(TEXT.replace("south,0,", "south,")).score.isna().sum() == 1


def archive(name, content):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as packed:
        packed.writestr(name, content)
    return file.getvalue()


REFUSED = [
    (b"", "empty"),
    (workbook(data=[]), "empty"),
    ("a,b\n", "no rows of data"),
    (TEXT.replace("0.75", "0,75"), 'Row 3 has "75" in column 4'),
    ("label,score\na,1,0.5\nb,0,0.2\n", 'Row 2 has "0.5" in column 3'),
    (TEXT.replace("south", '"south'), "Row 3 has a quotation mark"),
    (TEXT.replace("west", '"west'), "Row 5 has a quotation mark"),
    (TEXT.replace("south", '"south').replace("west", '"west'), "Row 3 has a quotation mark"),
    (np.random.default_rng(0).bytes(3000), "not a table|damaged"),
    ('{"label": [1, 0],\n"score": [2, 3]}', "not a table"),
    ("<!DOCTYPE html>\n<p>Sign in, please</p>", "not a table"),
    (b"\xd0\xcf\x11\xe0" + bytes(100), "old .xls"),
    (gzip.compress(TEXT.encode()), "compressed"),
    (archive("scores.csv", TEXT), "archive"),
    (workbook(data=ROWS)[:-200], "damaged"),
    (archive("xl/workbook.xml", "<"), "damaged"),
    (TEXT.encode("utf-16")[:-1], "damaged"),
]


@pytest.mark.parametrize(("content", "message"), REFUSED, ids=[why for _, why in REFUSED])
def test_refusals_name_the_cause(read, content, message):
    with pytest.raises(ValueError, match=message):
        read(content)


def test_bad_arguments_name_the_cause(read, tmp_path):
    for path, message in [(tmp_path / "no.csv", "no file"), (tmp_path, "folder"), (CLEAN, "path")]:
        with pytest.raises(ValueError, match=message):
            read_table(path)
    with pytest.raises(ValueError, match='no column "y". Choose from: "café", "label"'):
        read(TEXT, columns=["y"])
    book = workbook(first=[["a", "b"], [1, 2]], second=ROWS)
    assert_frame_equal(read(book, sheet="Second"), CLEAN)
    with pytest.raises(ValueError, match='Choose from: "first", "second"'):
        read(book, sheet="third")


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: bytes(50 * 2**20 + 1), "limit is 50 MB"),
        (lambda: archive("xl/workbook.xml", bytes(51 * 2**20)), "Unpacked.*limit is 50 MB"),
        (lambda: b"x\n" + b"1\n" * 1_000_200, "1,000,000 rows"),
        (lambda: b"1," * 2_000_000, "1,000 columns"),
        (lambda: b"x," * 999 + b"x\n" + b"1,1\n" * 20_000, "10,000,000 cells"),
        (lambda: workbook(s=[{1: "x", 16_000: "y"}]), "1,000 columns"),
    ],
)
def test_limits_refuse_before_memory_is_spent(tmp_path, make, message):
    (tmp_path / "big").write_bytes(make())
    read_table(datasets.CARS)
    tracemalloc.start()
    try:
        with pytest.raises(ValueError, match=message):
            read_table(tmp_path / "big")
        assert tracemalloc.get_traced_memory()[1] < 25e6
    finally:
        tracemalloc.stop()
