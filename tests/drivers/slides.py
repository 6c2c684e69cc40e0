"""Drive `companion present` from a Playwright page."""

import re
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import psutil
from playwright.sync_api import TimeoutError as Timeout

from tests.drivers.servers import running

SIZES = [(1280, 720), (1920, 1080)]


@dataclass
class Server:
    process: subprocess.Popen
    address: str
    log: Path

    def address_of(self, what):
        return re.sub(r"/slides/[^?]*", f"/slides/{what}", self.address)

    def kernels(self):
        def is_kernel(child):
            try:
                return any("ipykernel" in word for word in child.cmdline())
            except psutil.Error:
                return False

        return list(filter(is_kernel, psutil.Process(self.process.pid).children(recursive=True)))


@contextmanager
def present(what, home, options=("--port", "0")):
    """`companion present`, with its settings and its log in the folder `home`.

    Two servers that start in the same moment could both find the usual port free.
    """
    command = [sys.executable, "-m", "companion", "present", str(what), "--no-browser", *options]
    log = Path(home, "present.log")
    with running(command, log, r"(http://\S+)\s") as (process, address):
        yield Server(process, address[1], log)


def open_deck(page, address):
    """Load the slides, wait until they are live, and count them."""
    page.goto(address)
    wait_until_live(page)
    return page.locator(".slide").count()


def wait_until_live(page):
    try:
        page.locator("body[data-ready]").wait_for(state="attached")
    except Timeout as error:
        shown = page.locator("#notice, [data-explorer]:not(:has(img))").all_text_contents()
        raise AssertionError(f"never live; shows {[text[:80] for text in shown]}") from error


def marked(slide_type):
    """A cell's metadata."""
    return {"slideshow": {"slide_type": slide_type}}


def current(page):
    return page.locator(".slide:not([inert])")


def jump(page, number):
    page.keyboard.type(f"{number}\n")


# Sizes are in hundredths of the screen's height, so the same limits hold on every screen.
_FAULTS = """slide => {
    const faults = [], unit = innerHeight / 100;
    const all = selector => [...slide.querySelectorAll(selector)];
    const body = slide.querySelector(".body"), page = document.documentElement;
    for (const box of [page, slide, body])
        if (box.scrollHeight > box.clientHeight + 1 || box.scrollWidth > box.clientWidth + 1)
            faults.push("does not fit");
    if (!slide.querySelector("h1").textContent.trim()) faults.push("no title");
    if (!body.innerText.trim() && !all("img, audio").length && slide.dataset.kind !== "cover")
        faults.push("only a title");
    if (all("img").some(image => !image.naturalWidth)) faults.push("a picture is broken");
    all("[role=alert], mjx-merror").forEach(error => faults.push(`shows ${error.textContent}`));
    const prose = all("pre").reduce((t, code) => t.replace(code.innerText, ""), slide.innerText);
    if (/\\$(?!\\d)|\\\\[a-z]{2}/.test(prose)) faults.push("shows raw TeX");
    const fonts = [...document.fonts].filter(font => font.family.startsWith("MJXTEX"));
    if (all("mjx-container").length && !fonts.some(font => font.status === "loaded"))
        faults.push("the formulas lack their font");
    const picture = slide.querySelector(".companion-picture");
    if (!picture) {
        const sizes = [body, ...all("p, li, td, summary")].map(t => getComputedStyle(t).fontSize);
        const size = Math.min(...sizes.map(parseFloat)) / unit;
        if (size < 3.5) faults.push(`crowded: text of ${Math.round(7.2 * size)} px in 720`);
        return faults;
    }
    const {width, height} = picture.getBoundingClientRect();
    const shown = Math.min(width, height * picture.naturalWidth / picture.naturalHeight);
    if (shown > picture.naturalWidth + 1) faults.push("the picture is enlarged, so blurred");
    if (shown < 0.75 * innerWidth)
        faults.push(`the picture has only ${Math.round(100 * shown / innerWidth)}% of the width`);
    const counter = document.querySelector("nav").getBoundingClientRect();
    for (const part of all("button, .widget-label, .widget-readout, .companion-summary p")) {
        const box = part.getBoundingClientRect(), name = part.textContent.slice(0, 30);
        if (!box.width) continue;
        if (parseFloat(getComputedStyle(part).fontSize) < 2.5 * unit) faults.push(`small: ${name}`);
        if (part.scrollWidth > part.clientWidth + 1) faults.push(`cut off: ${name}`);
        if (box.right > counter.left && box.bottom > counter.top + 1) faults.push(`under: ${name}`);
    }
    for (const track of all(".noUi-base"))
        if (track.getBoundingClientRect().width < 10 * unit)
            faults.push(`a label crowds its slider: ${track.closest(".widget-slider").innerText}`);
    return faults;
}"""


# One call for a whole deck, with its events sent at once: painting each slide takes far longer.
_INSPECT = """(numbers, faults) => {
    const found = [];
    for (const number of numbers) {
        slides.show(number - 1);
        const slide = document.querySelector(".slide:not([inert])");
        if (slide !== document.querySelectorAll(".slide")[number - 1]) throw Error("did not turn");
        const hidden = [...slide.querySelectorAll(".fragment:not(.shown)")];
        hidden.forEach(fragment => fragment.classList.add("shown"));
        const here = faults(slide);
        for (const option of slide.querySelectorAll(".companion-prediction details:not([open])")) {
            option.querySelector("summary").click();
            option.dispatchEvent(new Event("toggle"));
            here.push(...faults(slide));
        }
        slide.querySelectorAll("details").forEach(details => { details.open = false });
        hidden.forEach(fragment => fragment.classList.remove("shown"));
        found.push([slide.querySelector("h1").textContent, [...new Set(here)]]);
    }
    return found;
}"""


def _inspect(page, numbers):
    return page.evaluate(f"numbers => ({_INSPECT})(numbers, {_FAULTS})", list(numbers))


def faults(page):
    """What keeps the back row from reading the current slide, with each of its answers open."""
    return _inspect(page, [int(page.evaluate("location.hash.slice(1)"))])[0][1]


def all_faults(page):
    """The faults of every slide, on each size of screen."""
    found, numbers = [], range(1, page.locator(".slide").count() + 1)
    for width, height in reversed(SIZES):
        page.set_viewport_size({"width": width, "height": height})
        for number, (title, here) in zip(numbers, _inspect(page, numbers), strict=True):
            found += [f"slide {number} ({title}) at {width}: {fault}" for fault in here]
        page.keyboard.press("o")
        if page.locator("#overview").evaluate("all => all.scrollHeight > all.clientHeight"):
            found.append(f"the list of slides does not fit at {width}")
        page.keyboard.press("Escape")
    return found
