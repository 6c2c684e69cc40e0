"""CSV and TSV files: find the encoding and the separator, measure, and let pandas read."""

import codecs
import csv
import io
import re
from array import array
from collections.abc import Iterator
from itertools import islice

import numpy as np
import pandas as pd

from companion._inputs.checks import Ints
from companion._tables.grid import TEXT, Grid, Progress, few_enough

_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_WINDOWS = [f"cp{page}" for page in (*range(1250, 1258), 874, 932, 936, 949, 950)]
# Western text has an accent here and there. Other scripts give runs of bytes beyond ASCII,
# bytes that the Western code page lacks, or what it takes for symbols inside words.
_NOT_WESTERN = re.compile(
    rb"[\x80-\xff]{3}|[\x81\x83\x8d\x8f\x90\x9d]|[a-z][\xb3\xb9\xbe\xbf][a-z]"
)
_NOT_TEXT = re.compile(r"[\x00-\x08\x0e-\x19]")
_MARKUP = re.compile(r'\s*(\{\s*"|\[\s*[\[{]|<\?xml|<!doctype|<html|<table|%PDF|\{\\rtf)', re.I)
_SAMPLE = 200_000  # bytes from which the form of a file is judged

NOT_A_TABLE = "The file is not a table in CSV, TSV or xlsx form. Save it as one of those."


def read(
    data: bytes, encoding: str | None, notes: list[str], progress: Progress
) -> tuple[Grid, str, Ints]:
    """The cells of a text file, its separator, and how many cells each row really has."""
    data = _as_utf8(data, encoding, notes)
    separator, data = _separator(data)
    # A spreadsheet can end in a million rows of bare separators.
    end = data.find(b"\n", len(data.rstrip(b" \t\n" + separator.encode())))
    data = data if end < 0 else data[: end + 1]
    lengths = _measure(data, separator)
    width = max(1, lengths.max(initial=0))
    grid = np.empty((len(lengths), width), TEXT, order="F")
    with pd.read_csv(
        io.BytesIO(data),
        sep=separator,
        names=range(width),
        index_col=False,
        dtype=object,
        na_filter=False,
        skip_blank_lines=False,
        skipinitialspace=True,
        low_memory=False,
        chunksize=500_000 // width,
    ) as chunks:
        done = 0
        for chunk in chunks:
            grid[done : done + len(chunk)] = np.strings.strip(chunk.to_numpy().astype(TEXT))
            done += len(chunk)
            progress(f"Reading row {done:,} of {len(grid):,}")
    return grid, separator, lengths


def _as_utf8(data: bytes, encoding: str | None, notes: list[str]) -> bytes:
    """The same text in UTF-8, with one kind of line end."""
    encoding = encoding or _encoding(data, notes)
    try:
        text = data.decode(encoding)
    except LookupError:
        raise ValueError(f"There is no encoding {encoding!r}. Try 'cp1252', say.") from None
    except UnicodeError:
        raise ValueError(
            f"The file is damaged, or is not {encoding} text. Save it again as CSV UTF-8."
        ) from None
    if _MARKUP.match(text) or len(_NOT_TEXT.findall(text[:2000])) > 1 + len(text[:2000]) // 20:
        raise ValueError(NOT_A_TABLE)
    data = text.encode().replace(codecs.BOM_UTF8, b"").translate(None, b"\x00\x1a")
    data = data.replace(b"\r\r\n", b"\n").replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    if not data.strip(b" \t\n,;|"):
        raise ValueError("The file is empty. Save the table again, and check that it has rows.")
    return data


def _encoding(data: bytes, notes: list[str]) -> str:
    for mark, encoding in _MARKS.items():
        if data.startswith(mark):
            return encoding
    head = data[:2000]
    even, odd = head[::2].count(0), head[1::2].count(0)
    if abs(even - odd) > len(head) / 4:  # UTF-16 pads each Latin letter with a zero byte
        return "utf-16-be" if even > odd else "utf-16-le"
    try:
        data.decode()
    except UnicodeError:
        if not _NOT_WESTERN.search(data):
            return "cp1252"
    else:
        return "utf-8"

    from charset_normalizer import from_bytes

    telling = (line for line in io.BytesIO(data) if not line.isascii())
    guess = from_bytes(b"".join(islice(telling, 500))[:_SAMPLE], cp_isolation=_WINDOWS).best()
    encoding = guess.encoding if guess else "latin-1"
    notes.append(
        f"The file does not name its encoding, and was read as {encoding}. "
        "If its words look wrong, save it as CSV UTF-8."
    )
    return encoding


def _separator(data: bytes) -> tuple[str, bytes]:
    """The separator, and the data with Excel's line "sep=;" emptied."""
    if declared := re.match(rb'"?sep=([,;\t|: ])"?\n', data, re.I):
        return declared[1].decode(), data[declared.end() - 1 :]
    sample = data[:_SAMPLE].decode(errors="ignore")
    sample = re.sub(r'(?:^|(?<=[,;\t| ]))"(?:[^"]|"")*"', "text", sample, flags=re.M)
    lines = [line for line in sample.split("\n") if line.strip()][:150]
    lines = [line for line in lines if not line.startswith("#")] or lines
    found = {mark: sum(mark in line for line in lines) for mark in "\t;|,"}
    if max(found.values()) * 2 < len(lines) and not any(mark in lines[-1] for mark in found):
        spaced = sum(bool(re.search(r"\S +[-+]?\.?\d", line)) for line in lines)
        return (" " if spaced * 2 >= len(lines) and " " in lines[0].strip() else "\t"), data
    # Commas also serve in numbers and in prose: they give way to a mark that is on as many lines.
    if found[","] <= max(found["\t"], found[";"], found["|"]):
        found[","] = 0
    candidates = [mark for mark in found if found[mark] * 2 > max(found.values())]
    if candidates == [","] and _one_column_with_commas(lines):
        return "\t", data
    if len(candidates) > 1:
        from clevercsv import Detector

        short = "\n".join(line[:2000] for line in lines[:30])
        dialect = Detector().detect(short, delimiters=candidates)
        if dialect and dialect.delimiter:
            return dialect.delimiter, data
    return max(candidates, key=found.__getitem__), data


def _one_column_with_commas(lines: list[str]) -> bool:
    """Is this one name above numbers such as 0,75?"""
    numbers = (re.fullmatch(r"\s*[-+]?[\d.]+(,\d+)?\s*%?\s*", line) for line in lines[1:])
    return "," not in lines[0] and all(numbers)


def _measure(data: bytes, separator: str) -> Ints:
    """Count each row's cells, so that a table beyond the limits is never built."""
    if b'"' not in data:  # then each line is a row
        few_enough(data.count(b"\n"), 1)
    lengths, widest = array("i"), 0
    reader = csv.reader(_lines(data), delimiter=separator, skipinitialspace=True)
    try:
        while batch := [len(row) for row in islice(reader, 20_000)]:
            lengths.extend(batch)
            widest = max(widest, *batch)
            few_enough(len(lengths), widest)
    except csv.Error:
        _check_quotes(data, separator)
        raise ValueError(NOT_A_TABLE) from None
    if reader.line_num > len(lengths):  # some cell runs over several lines
        _check_quotes(data, separator)
    return np.array(lengths[:-1], np.intp)


def _lines(data: bytes) -> Iterator[str]:
    """The lines and an empty one after them, which a quote that is left open swallows."""
    for line in io.BytesIO(data):
        if len(line) > _SAMPLE:
            few_enough(0, max(map(line.count, b",;\t| ")) // 2)
        yield line.decode()
    yield "\n"


def _check_quotes(data: bytes, separator: str) -> None:
    """A stray quotation mark would merge all rows up to the next one into a single cell."""
    rows = 0
    try:
        for _ in csv.reader(_lines(data), delimiter=separator, skipinitialspace=True, strict=True):
            rows += 1
    except csv.Error:
        raise ValueError(
            f'Row {rows + 1:,} has a quotation mark (") that is not closed at the end of its cell, '
            "or a cell of over 100,000 characters. Remove the mark, or shorten the cell."
        ) from None
