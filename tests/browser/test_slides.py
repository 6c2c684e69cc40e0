import re

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell
from PIL import Image
from playwright.sync_api import expect

from companion._course import notebooks
from companion._course.slides import decks
from drivers import chromium, slides
from drivers.jupyterlab import changed, drag, frame, sliders, until
from drivers.slides import current, faults, jump, open_deck, wait_until_live

COURSE = notebooks.folder()
TAIL_BOUNDS = decks.load(COURSE / "03_tail_bounds.ipynb", COURSE).slides
EXPLORER, PREDICTION = (
    [slide.kind for slide in TAIL_BOUNDS].index(kind) + 1 for kind in ("explorer", "prediction")
)


@pytest.fixture(scope="module")
def server(browser, tmp_path_factory):
    with slides.present("3", tmp_path_factory.mktemp("slides")) as server:
        yield server


@pytest.fixture(scope="module")
def opened(browser, server):
    outside = []
    page = chromium.new_page(browser, outside)
    open_deck(page, server.address_of(3))
    yield page
    page.goto("about:blank")
    page.context.close()
    assert outside == []


@pytest.fixture
def deck(opened):
    """Notebook 03 at its first slide. The tests share it, since each opening starts a kernel."""
    opened.keyboard.press("Escape")
    jump(opened, 1)
    return opened


def is_at(page, number):
    expect(page.locator("#counter")).to_contain_text(f"{number} / ")
    expect(page.locator(".slide").nth(number - 1)).to_be_visible()
    expect(page.locator(".slide:visible")).to_have_count(1)
    assert page.url.endswith(f"#{number}")


def follows_a_drag(page):
    before = frame(current(page))
    drag(sliders(current(page)).first, 0.9)
    changed(current(page), before)


def marked(slide_type):
    return {"slideshow": {"slide_type": slide_type}}


@pytest.mark.parametrize(
    "path", [*notebooks.course(), *decks.lectures(COURSE)], ids=lambda path: path.stem
)
def test_every_slide_fits_and_can_be_read(server, page, path):
    count = open_deck(page, server.address_of(path.stem))
    assert count == len(decks.load(path, COURSE).slides)
    found = []
    for width, height in slides.SIZES:
        page.set_viewport_size({"width": width, "height": height})
        for number in range(1, count + 1):
            jump(page, number)
            found += [f"slide {number} at {width}: {fault}" for fault in faults(page)]
        page.keyboard.press("o")
        assert page.locator("#overview").evaluate("all => all.scrollHeight <= all.clientHeight")
        page.keyboard.press("Escape")
    page.goto("about:blank")
    assert found == []


def test_keys_turn_the_slides_and_stop_at_the_ends(deck):
    last = len(TAIL_BOUNDS)
    for key, number in [
        ("ArrowLeft", 1),
        ("ArrowRight", 2),
        ("PageDown", 3),
        ("Space", 4),
        ("PageUp", 3),
        ("ArrowLeft", 2),
        ("End", last),
        ("PageDown", last),
        ("Home", 1),
    ]:
        deck.keyboard.press(key)
        is_at(deck, number)
    assert "token" not in deck.url


def test_the_list_of_slides_jumps(deck):
    deck.locator("#counter").click()
    assert chromium.violations(deck) == []
    deck.get_by_role("button", name=f"{EXPLORER}. Explore").first.click()
    is_at(deck, EXPLORER)
    deck.keyboard.press("ArrowRight")
    is_at(deck, EXPLORER + 1)


@pytest.mark.parametrize(
    ("key", "step", "share"),
    [("PageDown", 1, 0.8), ("PageUp", -1, 0.2), ("ArrowRight", 1, 0.7), ("ArrowLeft", -1, 0.3)],
)
def test_keys_turn_right_after_a_drag(deck, key, step, share):
    jump(deck, EXPLORER)
    handle, before = sliders(current(deck)).first, frame(current(deck))
    handle.click()
    drag(handle, share)
    changed(current(deck), before)
    value = handle.get_attribute("aria-valuenow")
    deck.keyboard.press(key)
    is_at(deck, EXPLORER + step)
    jump(deck, EXPLORER)
    expect(handle).to_have_attribute("aria-valuenow", value)


@pytest.mark.parametrize("how", ["focus", "click"])
def test_arrows_on_a_focused_slider_move_only_the_slider(deck, how):
    jump(deck, EXPLORER)
    handle = sliders(current(deck)).first
    getattr(handle, how)()
    expect(handle).to_be_focused()
    before = handle.get_attribute("aria-valuenow")
    deck.keyboard.press("ArrowRight")
    expect(handle).not_to_have_attribute("aria-valuenow", before)
    is_at(deck, EXPLORER)
    after = handle.get_attribute("aria-valuenow")
    deck.keyboard.press("PageDown")
    is_at(deck, EXPLORER + 1)
    deck.keyboard.press("ArrowLeft")
    is_at(deck, EXPLORER)
    expect(handle).to_have_attribute("aria-valuenow", after)


def test_arrows_turn_after_the_mouse_used_a_menu_or_a_preset(deck):
    jump(deck, EXPLORER)
    menu = current(deck).locator("select")
    menu.click()
    menu.select_option(index=1)
    deck.keyboard.press("ArrowRight")
    is_at(deck, EXPLORER + 1)
    deck.keyboard.press("ArrowLeft")
    current(deck).get_by_role("button", name="Reset").click()
    expect(menu).to_have_js_property("selectedIndex", 0)
    deck.keyboard.press("ArrowRight")
    is_at(deck, EXPLORER + 1)


def test_a_prediction_reveals_one_answer_at_a_time(deck):
    jump(deck, PREDICTION)
    options = current(deck).locator("details")
    expect(current(deck).locator("details[open]")).to_have_count(0)
    options.first.locator("summary").click()
    options.last.locator("summary").press("Space")
    expect(options.first).to_have_js_property("open", False)
    expect(options.last).to_have_js_property("open", True)
    is_at(deck, PREDICTION)


@pytest.mark.parametrize("number", [1, PREDICTION, EXPLORER])
def test_slides_pass_wcag(deck, number):
    jump(deck, number)
    assert chromium.violations(deck) == []


def test_a_reload_stays_on_its_slide_and_leaks_no_kernel(server, page):
    others = set(server.kernels())
    open_deck(page, server.address)
    (first,) = set(server.kernels()) - others
    jump(page, EXPLORER)
    page.reload(wait_until="commit")  # once more before the page has arrived
    page.locator(".slide").first.wait_for(state="attached")
    page.reload()
    wait_until_live(page)
    is_at(page, EXPLORER)
    until(page, lambda: len(set(server.kernels()) - others) == 1, "a kernel was left running")
    assert first not in server.kernels()
    page.goto("about:blank")
    until(page, lambda: set(server.kernels()) <= others, "leaving did not end the kernel")


# ipywidgets looks for a widget every 100 ms and gives up after 2 s, without a last look. It waits
# 4 s for the state of all widgets at once, and then asks for each. A busy browser misses either.
LATE_TIMERS = {
    "busy while the widgets arrive": """
        const later = setTimeout, arrived = () => window.jupyterapp?.widgetManager?.restoredStatus;
        const last = act => arrived() ? later(act, 2000) : later(last, 10, act);
        setTimeout = (act, ms, ...rest) => ms === 100 ? last(act) : later(act, ms, ...rest);""",
    "too slow for one answer": """
        const later = setTimeout;
        setTimeout = (act, ms, ...rest) => later(act, ms === 4000 ? 0 : ms, ...rest);""",
}


@pytest.mark.parametrize("browser_is", LATE_TIMERS)
def test_explorers_start_in_a_slow_browser(server, page, browser_is):
    page.add_init_script(LATE_TIMERS[browser_is])
    open_deck(page, f"{server.address}#{EXPLORER}")
    follows_a_drag(page)
    page.goto("about:blank")


def test_a_kernel_that_crashes_is_reported_and_a_reload_cures_it(server, page):
    others = set(server.kernels())
    open_deck(page, f"{server.address}#{EXPLORER}")
    (kernel,) = set(server.kernels()) - others
    kernel.kill()
    expect(page.locator("#notice")).to_contain_text("Reload")
    page.reload()
    wait_until_live(page)
    expect(page.locator("#notice")).to_be_empty()
    follows_a_drag(page)
    page.goto("about:blank")


@pytest.mark.parametrize(("victim", "notice"), [("kernel", "stopped"), ("server", "slow")])
def test_a_crash_while_the_slides_load_is_reported(page, tmp_path, victim, notice):
    notebook = nbformat.read(COURSE / "03_tail_bounds.ipynb", 4)
    wait = "open('waiting', 'w').close()\nimport time\ntime.sleep(600)"
    notebook.cells.insert(3, new_code_cell(wait, metadata=marked("slide")))
    nbformat.write(notebook, tmp_path / "talk.ipynb")
    with slides.present(tmp_path / "talk.ipynb", tmp_path) as server:
        page.clock.install()
        page.goto(server.address, wait_until="commit")
        expect(page.locator(".slide").first).to_be_visible()
        until(page, (tmp_path / "waiting").exists, "the cell did not run")
        (kernel,) = server.kernels()
        if victim == "server":
            server.process.kill()
            page.clock.fast_forward("02:00")  # the page hears nothing, so only time tells
        kernel.kill()
        expect(page.locator("#notice")).to_contain_text(re.compile(f"{notice} .* Reload"))


def test_an_edited_copy_presents(page, tmp_path):
    notebook = nbformat.read(COURSE / "03_tail_bounds.ipynb", 4)
    Image.new("RGB", (40, 30)).save(tmp_path / "logo.png")
    notebook.cells[:0] = [
        new_code_cell("from companion import explorers\nmine = 0.5", metadata=marked("skip")),
        new_markdown_cell("## My <b>own</b> $x^2$\n![Our logo](logo.png)"),
        new_markdown_cell("Revealed later", metadata=marked("fragment")),
        new_code_cell("print('<b>' + str(mine))\n1 / 0", metadata=marked("slide")),
        new_code_cell("view = explorers.soccer(a=mine)\nview", metadata=marked("slide")),
        new_markdown_cell("Too much. " * 400, metadata=marked("slide")),
    ]
    nbformat.write(notebook, tmp_path / "my talk #2.ipynb")
    with slides.present(tmp_path / "my talk #2.ipynb", tmp_path) as server:
        assert open_deck(page, server.address) == len(TAIL_BOUNDS) + 4
        expect(page.get_by_alt_text("Our logo")).to_have_js_property("naturalWidth", 40)
        expect(page.get_by_text("Revealed later")).to_be_hidden()
        page.keyboard.press("PageDown")
        expect(page.get_by_text("Revealed later")).to_be_visible()
        assert faults(page) == []
        jump(page, 2)
        expect(current(page)).to_contain_text("<b>0.5")
        assert faults(page) == ["shows This cell failed. ZeroDivisionError: division by zero"]
        jump(page, 3)
        expect(sliders(current(page)).first).to_have_attribute("aria-valuenow", "0.5")
        assert faults(page) == []
        jump(page, 4)
        assert any(fault.startswith("crowded") for fault in faults(page))
    expect(page.locator("#notice")).to_contain_text("Reload")


def test_the_same_slides_open_under_jupyterlab_as_on_binder(lab, page):
    open_deck(page, f"{lab.url}slides/3?token={lab.token}#{EXPLORER}")
    is_at(page, EXPLORER)
    follows_a_drag(page)
    page.goto("about:blank")
    until(page, lambda: not lab.api("kernels"), "leaving did not end the kernel")
