"""A student uploads files to the explorer of notebook 11, as on Binder."""

from pathlib import Path

from playwright.sync_api import expect

from drivers.jupyterlab import changed, frame
from tests.browser.test_jupyterlab import write

SAVED = Path(__file__).parents[1] / "tables" / "libreoffice"
GOOD = "<b>x</b>;$a_$ and $b$\n1;0,9\n0;0,75\n1;0,5\n0;0,25\n"


def test_uploads_sheets_and_paths(lab, page, tmp_path):
    notebook = lab.open(page, write(lab, "upload.ipynb", "explorers.own_scores()"))
    notebook.run_all()
    explorer = notebook.explorer("own_scores")
    summary, example = explorer.locator(".companion-summary"), frame(explorer)

    def upload(name, content):
        (tmp_path / name).write_bytes(content)
        with page.expect_file_chooser() as chooser:
            explorer.get_by_role("button", name="Upload a table").click()
        chooser.value.set_files(tmp_path / name)

    upload("good.csv", GOOD.encode("utf-16"))
    expect(summary).to_contain_text("AUC 0.750")
    expect(summary).to_contain_text('"$a_$ and $b$"')
    expect(explorer.get_by_label("labels")).to_have_value("<b>x</b>")
    changed(explorer, example)
    good = frame(explorer)

    upload("bad.csv", b"label,score\n1,0,9\n0,0,75\n")
    expect(summary.get_by_role("alert")).to_contain_text('Row 2 has "9" in column 3')
    assert frame(explorer) == good

    readout = explorer.locator(".widget-readout").first
    readout.fill("0.77")
    readout.press("Enter")
    expect(summary).to_contain_text("good.csv: 4 rows")
    expect(summary).to_contain_text("θ = 0.77: TP 1, FP 0")

    # More than the 10 MB at which a server drops a websocket unless it is told otherwise.
    rows = "".join(f"{i % 2},{i},{'x' * 1000}\n" for i in range(12_000))
    upload("large.csv", f"label,score,remark\n{rows}".encode())
    expect(summary).to_contain_text("large.csv: 12,000 rows")
    expect(summary).to_contain_text("θ = 6000: TP 3,000")

    upload("book.xlsx", (SAVED / "info-first.xlsx").read_bytes())
    expect(summary.get_by_role("alert")).to_contain_text('To read "test", set sheet')
    explorer.get_by_label("sheet").select_option("test")
    expect(explorer.locator(".companion-preview")).to_contain_text("001A")
    explorer.get_by_label("positive class").select_option("ill")
    expect(summary).to_contain_text('book.xlsx: 50 rows. In "True label", "ill" against "well"')
    button = explorer.get_by_role("button", name="Upload a table")
    expect(button).to_have_text("Upload a table, up to 50 MB")

    path, box = tmp_path / "mine.csv", explorer.get_by_label("or give a path")
    box.fill(str(path))
    box.press("Enter")
    expect(summary).to_contain_text("There is no file")
    for rows, auc in [("1,2\n0,1\n", "AUC 1.000"), ("1,1\n0,2\n", "AUC 0.000")]:
        path.write_text(f"label,score\n{rows}")
        box.press("Enter")
        expect(summary).to_contain_text(auc)
