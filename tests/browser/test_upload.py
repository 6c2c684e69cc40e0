"""A student uploads files to notebook 11, as on Binder."""

from playwright.sync_api import expect

from drivers.jupyterlab import changed, frame

GOOD = "<b>x</b>;$a_$ and $b$\n1;0,9\n0;0,75\n1;0,5\n0;0,25\n"


def upload(explorer, name, content):
    with explorer.page.expect_file_chooser() as chooser:
        explorer.get_by_role("button", name="Upload a table").click()
    chooser.value.set_files({"name": name, "mimeType": "text/csv", "buffer": content})


def test_good_bad_and_large_uploads(lab, page):
    notebook = lab.open(page, "11_your_own_data.ipynb")
    notebook.run_all()
    explorer = notebook.explorer("own_scores")
    summary, example = explorer.locator(".companion-summary"), frame(explorer)

    upload(explorer, "good.csv", GOOD.encode("utf-16"))
    expect(summary).to_contain_text("AUC 0.750")
    expect(summary).to_contain_text('"$a_$ and $b$"')
    expect(explorer.get_by_label("labels")).to_have_value("<b>x</b>")
    changed(explorer, example)
    good = frame(explorer)

    upload(explorer, "bad.csv", b"label,score\n1,0,9\n0,0,75\n")
    expect(summary.get_by_role("alert")).to_contain_text('Row 2 has "9" in column 3')
    assert frame(explorer) == good

    readout = explorer.locator(".widget-readout").first
    readout.fill("0.77")
    readout.press("Enter")
    expect(summary).to_contain_text("good.csv: 4 rows")
    expect(summary).to_contain_text("θ = 0.77: TP 1, FP 0")

    # More than the 10 MB at which a server drops a websocket unless it is told otherwise.
    rows = "".join(f"{i % 2},{i},{'x' * 1000}\n" for i in range(12_000))
    upload(explorer, "large.csv", f"label,score,remark\n{rows}".encode())
    expect(summary).to_contain_text("large.csv: 12,000 rows")
    expect(summary).to_contain_text("θ = 6000: TP 3,000")
