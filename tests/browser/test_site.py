"""The exported site, opened from disk."""

from urllib.parse import unquote, urlsplit

import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect

from companion import cli, exercises, explorers
from drivers import chromium
from tests import contents


@pytest.fixture(scope="module")
def site(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    assert cli.main(["export", str(folder), "--answers"]) == 0
    return folder


def visit(page, file):
    page.goto(file.as_uri())
    page.wait_for_function("MathJax.startup?.document?.processed.isSet('updateDocument')")


@pytest.mark.parametrize("name", contents.NOTEBOOKS)
def test_a_page_is_complete_and_accessible(site, page, name):
    failures = []
    page.on("pageerror", lambda error: failures.append(error))
    page.on("requestfailed", lambda request: failures.append(request.url))
    visit(page, site / f"{name}.html")
    page.locator("details").evaluate_all("all => all.forEach(details => details.open = true)")
    assert failures == []

    assert page.locator("mjx-container").count() > 0
    broken = page.locator("[data-mjx-error], mjx-container [fill=red]")
    assert broken.evaluate_all("all => all.map(e => e.closest('mjx-container').textContent)") == []
    text = page.locator(".text_cell").evaluate_all(
        """cells => cells.map(cell => { const copy = cell.cloneNode(true);
            copy.querySelectorAll("pre, code, mjx-container").forEach(e => e.remove());
            return copy.textContent }).join()"""
    )
    assert "$" not in text
    assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")

    for explorer in set(contents.names(name, "explorers")):
        shown = page.locator(f"[data-explorer={explorer}]").first
        presets = list(explorers.CATALOG[explorer].presets)
        assert shown.locator("summary").all_text_contents() == presets
        captions = shown.locator("figcaption").all_text_contents()
        assert len(captions) == 1 + len(presets) and all(captions)
    used = [
        exercise for exercise in contents.names(name, "exercises") if exercise in exercises.CATALOG
    ]
    predictions = [exercise for exercise in used if exercise.startswith("predict_")]
    assert page.locator(".companion-prediction").count() == len(predictions)
    assert page.locator("details.solution").count() >= len(used) - len(predictions)
    assert chromium.violations(page) == []


def test_every_link_leads_somewhere(site):
    pages = {
        file.name: BeautifulSoup(file.read_bytes(), "html.parser") for file in site.glob("*.html")
    }
    ids = {
        name: {unquote(tag["id"]) for tag in page.select("[id]")} for name, page in pages.items()
    }
    for name, page in pages.items():
        for link in page.select("a[href]"):
            address = urlsplit(link["href"])
            if not address.scheme:
                targets = ids[address.path or name]
                assert not address.fragment or unquote(address.fragment) in targets, link


def test_a_reader_finds_the_way_and_a_prediction_still_reveals(site, new_page):
    page = new_page(width=390, height=800)
    visit(page, site / "index.html")
    assert chromium.violations(page) == []
    assert page.locator("main h2 a").count() == len(contents.NOTEBOOKS)
    page.locator("main").get_by_role("link", name="Estimators").click()
    page.locator("[rel=next]").click()
    expect(page.locator("h1")).to_contain_text("Tail bounds")

    option = page.locator(".companion-prediction details").first
    expect(option.locator("strong")).to_be_hidden()
    option.locator("summary").click()
    expect(option.locator("strong")).to_be_visible()
    page.wait_for_function("MathJax.startup?.document?.processed.isSet('updateDocument')")
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
