"""Presenting: keys, the kernel's life, and paper. A small talk stands in for the course."""

import re
import time

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from playwright.sync_api import expect

from tests.drivers import chromium, jupyterlab, slides
from tests.drivers.jupyterlab import changed, drag, frame, sliders, until
from tests.drivers.slides import current, jump, marked, open_deck, wait_until_live

LINE = """
@authoring.explorer(
    a=authoring.Slider(0, 2, 1, step=0.1, label="slope"),
    colour=authoring.Menu(["black", "red"], label="colour"),
    presets={f"A slope of {a / 5}": {"a": a / 5} for a in range(6)},
)
def line(figure):
    (drawn,) = figure.subplots().plot([0, 1], [0, 2])

    def update(a, colour):
        drawn.set(ydata=[0, a], color=colour)
        return f"The slope is {a:.2f}."

    return update

line()
"""
TALK = [
    new_markdown_cell("# A talk\nOn $x^2$"),
    new_code_cell("import os\nfrom companion import authoring\nos.environ['COMPANION_DPI'] = '50'"),
    new_markdown_cell("## Lines\nA line has a slope."),
    new_code_cell("authoring.Prediction('line', 'Up?', right={'Yes': 'So.'}, wrong={'No': 'Oh.'})"),
    new_code_cell(LINE),
    new_markdown_cell("### A proof\nIts first step"),
    new_markdown_cell("### The end\nFirst this"),
    new_markdown_cell("Then that", metadata=marked("fragment")),
]
PREDICTION, EXPLORER, LAST = 3, 4, 6


def write_talk(folder, *more):
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    nbformat.write(new_notebook(cells=[*TALK, *more], metadata=kernel), folder / "talk.ipynb")
    return folder / "talk.ipynb"


@pytest.fixture(scope="module")
def server(browser, tmp_path_factory):
    home = tmp_path_factory.mktemp("slides")
    with slides.present(write_talk(home), home) as server:
        yield server


@pytest.fixture(scope="module")
def opened(browser, server):
    outside = []
    page = chromium.new_page(browser, outside)
    open_deck(page, server.address)
    yield page
    page.goto("about:blank")
    page.context.close()
    assert outside == []


@pytest.fixture
def deck(opened):
    """The talk at its first slide. The tests share it, since each opening starts a kernel."""
    opened.keyboard.press("Escape")
    jump(opened, 1)
    return opened


def is_at(page, number):
    expect(page.locator("#counter")).to_contain_text(f"{number} / ")
    expect(page.locator(".slide").nth(number - 1)).to_be_visible()
    expect(page.locator(".slide:visible")).to_have_count(1)
    assert page.url.endswith(f"#{number}")


def follows_a_drag(page, share=0.9):
    before = frame(current(page))
    drag(sliders(current(page)).first, share)
    changed(current(page), before)


def test_keys_turn_the_slides_and_stop_at_the_ends(deck):
    for key, number in [
        ("ArrowLeft", 1),
        ("ArrowRight", 2),
        ("PageDown", 3),
        ("Space", 4),
        ("PageUp", 3),
        ("ArrowLeft", 2),
        ("End", LAST),
        ("PageDown", LAST),
        ("PageDown", LAST),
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


def test_a_slider_that_has_left_the_screen_takes_no_key(deck):
    """A browser takes the focus from it only when it next draws, which a quick hand can beat."""
    jump(deck, EXPLORER)
    sliders(current(deck)).first.focus()
    press = "keys => keys.forEach(key => dispatchEvent(new KeyboardEvent('keydown', {key})))"
    deck.evaluate(press, ["PageDown", "ArrowRight"])
    is_at(deck, EXPLORER + 2)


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


def test_arrows_turn_after_a_number_was_typed_even_before_any_timer_has_run(deck, request):
    jump(deck, EXPLORER)
    deck.evaluate("""() => {
        window.timer = setTimeout;
        setTimeout = (act, ms, ...rest) => timer(act, ms ?? 5000, ...rest);
    }""")
    request.addfinalizer(lambda: deck.evaluate("() => { setTimeout = timer }"))
    current(deck).locator(".widget-readout").first.fill("0.3")
    deck.keyboard.press("Enter")
    expect(current(deck)).to_contain_text("The slope is 0.30")
    deck.keyboard.press("ArrowRight")
    is_at(deck, EXPLORER + 1)


@pytest.mark.parametrize("closing", ["Escape", "o", "Enter"])
def test_space_turns_after_the_list_was_closed(deck, closing):
    deck.locator("#counter").click()
    expect(deck.locator("#overview")).to_be_visible()
    deck.keyboard.press(closing)
    deck.keyboard.press("Space")
    is_at(deck, 2)
    expect(deck.locator("#overview")).to_be_hidden()


def test_each_slide_prints_on_a_page_as_it_stands(deck):
    jump(deck, EXPLORER)
    follows_a_drag(deck, 0.1)
    slope = float(sliders(current(deck)).first.get_attribute("aria-valuenow"))
    expect(current(deck)).to_contain_text(f"The slope is {slope:.2f}.")  # the drag's last frame
    until(deck, lambda: frame(current(deck)), "the picture did not load")
    on_screen = frame(current(deck))
    pdf = deck.pdf(prefer_css_page_size=True)
    assert re.findall(rb"/MediaBox \[(.*?)\]", pdf) == [b"0 0 960 540"] * LAST
    assert b"/Subtype /Image" in pdf and frame(current(deck)) == on_screen
    deck.emulate_media(media="print")
    try:
        expect(deck.locator(".slide:visible")).to_have_count(LAST)
        expect(deck.get_by_text("Then that")).to_be_visible()
    finally:
        deck.emulate_media(media="null")


def test_a_prediction_reveals_one_answer_at_a_time(deck):
    jump(deck, PREDICTION)
    options = current(deck).locator("details")
    expect(current(deck).locator("details[open]")).to_have_count(0)
    options.first.locator("summary").click()
    expect(options.first.locator("summary")).not_to_be_focused()  # a moment after the click
    options.last.locator("summary").press("Space")
    expect(options.first).to_have_js_property("open", False)
    expect(options.last).to_have_js_property("open", True)
    is_at(deck, PREDICTION)

    # A busy browser takes several clicks before it reports what the first one opened.
    options.locator("summary").evaluate_all("([a, b]) => [b, a, b].forEach(one => one.click())")
    deck.evaluate("new Promise(done => setTimeout(done, 50))")
    assert options.evaluate_all("all => all.map(option => option.open)") == [False, True]


@pytest.mark.parametrize("number", [1, PREDICTION, EXPLORER])
def test_slides_pass_wcag(deck, number):
    jump(deck, number)
    assert chromium.violations(deck) == []


def test_a_reload_stays_on_its_slide_and_leaks_no_kernel(server, page):
    slow = new_code_cell("import time\ntime.sleep(1)\nprint('Awake')", metadata=marked("slide"))
    nbformat.write(new_notebook(cells=[TALK[0], slow]), server.log.with_name("slow.ipynb"))
    others = set(server.kernels())
    open_deck(page, server.address_of("slow"))
    (first,) = set(server.kernels()) - others
    jump(page, 2)
    page.reload(wait_until="commit")  # once more before the page has arrived
    page.locator(".slide").first.wait_for(state="attached")
    page.reload()
    wait_until_live(page)
    is_at(page, 2)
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
    notice = page.locator("#notice").bounding_box()
    assert notice["y"] + notice["height"] <= current(page).locator(".body").bounding_box()["y"]
    page.reload()
    wait_until_live(page)
    expect(page.locator("#notice")).to_be_empty()
    is_at(page, EXPLORER)
    follows_a_drag(page)
    page.goto("about:blank")


@pytest.mark.parametrize(("victim", "notice"), [("kernel", "stopped"), ("server", "slow")])
def test_a_crash_while_the_slides_load_is_reported(page, tmp_path, victim, notice):
    wait = "open('waiting', 'w').close()\nimport time\ntime.sleep(600)"
    cells = [TALK[0], new_code_cell(wait, metadata=marked("slide"))]
    nbformat.write(new_notebook(cells=cells), tmp_path / "talk.ipynb")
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


# On a busy machine, the page may take longer to load than the short time-out allows.
CHATTER = """
import os, threading, time

def chatter(kernel=get_ipython().kernel):
    while not os.path.exists("live"):
        kernel.session.send(kernel.iopub_socket, "stream", {"name": "stdout", "text": ""})
        time.sleep(0.5)

threading.Thread(target=chatter).start()
"""


def test_only_a_person_keeps_the_kernel_of_a_public_server_alive(page, tmp_path):
    """Binder's settings, with seconds for its minutes."""
    idle = 5
    culling = ["cull_idle_timeout", idle], ["cull_interval", 1], ["cull_connected", True]
    options = [f"--MappingKernelManager.{name}={value}" for name, value in culling]
    with jupyterlab.serve(tmp_path, (*jupyterlab.COMPANION_LAB, *options)) as lab:
        write_talk(lab.folder, new_code_cell(CHATTER, metadata=marked("slide")))
        open_deck(page, f"{lab.url}slides/talk?token={lab.token}#{PREDICTION}")
        (lab.folder / "live").touch()
        is_at(page, PREDICTION)
        vote = current(page).locator("summary").first

        def keep_up(act):
            until_then = time.monotonic() + idle + 2
            while time.monotonic() < until_then:
                act()
                page.wait_for_timeout(400)
            assert lab.api("kernels?no_track_activity=1")

        keep_up(vote.click)
        keep_up(lambda: [page.keyboard.press(key) for key in ("PageUp", "PageDown")])
        jump(page, EXPLORER)
        follows_a_drag(page)
        expect(page.locator("#notice")).to_contain_text("lost their kernel. Reload")
        last = lab.api("status")["last_activity"]
        page.wait_for_timeout(4000)  # longer than the page's own timer
        assert lab.api("status")["last_activity"] == last


SAFARI = """
window.changes = 0;
const replace = history.replaceState.bind(history);
history.replaceState = (...given) => {
    if (window.refusing) throw new DOMException("Too many changes", "SecurityError");
    window.changes++;
    replace(...given);
};
"""


def test_slides_turn_while_the_browser_refuses_to_change_the_address(page, server):
    errors = []
    page.on("pageerror", lambda error: errors.append(error.name))
    page.add_init_script(SAFARI)
    open_deck(page, server.address)
    assert page.evaluate("changes") == 1
    page.evaluate("window.refusing = true")
    page.keyboard.press("End")
    expect(current(page)).to_contain_text("The end")
    page.evaluate("window.refusing = false")
    expect(page).to_have_url(re.compile(f"#{LAST}$"))
    assert "SecurityError" not in errors


def test_slides_and_explorers_work_under_a_base_url(page, tmp_path):
    """As on Binder and on a hub."""
    with jupyterlab.serve(
        tmp_path, (*jupyterlab.COMPANION_LAB, "--ServerApp.base_url=/user/x/")
    ) as lab:
        assert lab.url.endswith("/user/x/")
        write_talk(lab.folder)
        asked = []
        page.on("request", lambda request: asked.append(request.url))
        open_deck(page, f"{lab.url}slides/talk?token={lab.token}#{EXPLORER}")
        follows_a_drag(page)
        assert [url for url in asked if url.startswith("http") and lab.url not in url] == []
        notebook = lab.open(page, "talk.ipynb")
        notebook.run_all()
        explorer = notebook.explorer("line")
        before = frame(explorer)
        drag(sliders(explorer).first, 0.1)
        changed(explorer, before)
