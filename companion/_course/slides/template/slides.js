// Turns the slides.
const slides = (() => {
  const byId = id => document.getElementById(id);
  const all = (selector, within = document) => [...within.querySelectorAll(selector)];
  const SMALLEST = 0.6; // how far text may shrink before a slide scrolls instead
  const deck = [];
  let index = 0;
  let retry = null; // a timer, while the address lags behind the slide
  let typed = ""; // digits so far, of the slide to jump to
  let number = ""; // the same, before the key that is being handled

  const total = () => Number(byId("deck").dataset.total);
  const inAddress = () => (parseInt(location.hash.slice(1), 10) || 1) - 1;

  function show(wanted) {
    if (wanted !== index && wanted !== inAddress()) byId("remarks").firstElementChild.open = false;
    index = Math.max(0, Math.min(wanted, total() - 1));
    deck.forEach((slide, n) => { slide.inert = n !== index; });
    document.activeElement.closest("[inert] *")?.blur(); // or it would take the next key
    byId("counter").textContent = typed ? `${typed} ↵` : `${index + 1} / ${total()}`;
    remember();
    fit();
  }

  // The token leaves the address, which the room can read. A cookie has taken its place.
  // Safari throws after 100 changes in 30 seconds, which a held key reaches.
  function remember() {
    clearTimeout(retry);
    retry = null;
    if (!location.search && location.hash === `#${index + 1}`) return;
    try {
      history.replaceState(null, "", `${location.pathname}#${index + 1}`);
    } catch {
      retry = setTimeout(remember, 1000);
    }
  }

  function turn(step) {
    byId("remarks").firstElementChild.open = false;
    const fragments = deck[index] ? all(".fragment", deck[index]) : [];
    const shown = fragments.filter(fragment => fragment.classList.contains("shown")).length;
    const fragment = fragments[step > 0 ? shown : shown - 1];
    if (fragment) fragment.classList.toggle("shown");
    else show(index + step);
  }

  // Shrink the text of a crowded slide until it fits.
  function shrink(slide, smallest) {
    const body = slide?.querySelector(".body");
    if (!body || slide.dataset.kind === "explorer") return;
    for (let percent = 100; percent >= 100 * smallest; percent -= 4) {
      body.style.setProperty("--fit", percent / 100);
      const spare = [body.clientHeight - body.scrollHeight, body.clientWidth - body.scrollWidth];
      if (Math.min(...spare) >= -1) break;
    }
  }
  const fit = () => shrink(deck[index], SMALLEST);

  function overview() {
    const notes = { explorer: "Explore: ", prediction: "Vote: " };
    byId("overview").querySelector("ol").replaceChildren(...deck.map((slide, n) => {
      const title = slide.querySelector("h1").textContent;
      const button = document.createElement("button");
      button.textContent = `${n + 1}. ${notes[slide.dataset.kind] ?? ""}${title}`;
      button.className = "opens" in slide.dataset ? "opens" : "";
      button.ariaCurrent = n === index;
      button.autofocus = n === index;
      button.onclick = () => { byId("overview").close(); show(n); };
      const item = document.createElement("li");
      item.append(button);
      return item;
    }));
    byId("overview").showModal();
  }

  function fullScreen() {
    if (document.fullscreenElement) document.exitFullscreen();
    else document.documentElement.requestFullscreen();
  }

  // A busy browser takes a key before it runs a timer, so a key first settles what is still due.
  let due = null;
  function settle() {
    due?.();
    due = null;
  }
  function soon(act) {
    due = act;
    setTimeout(settle);
  }

  // What a key does here, or nothing if it belongs to the control that has the focus.
  function action({ key, shiftKey }) {
    const target = document.activeElement;
    if (key === "PageDown") return () => turn(1);
    if (key === "PageUp") return () => turn(-1);
    if (target.isContentEditable || target.matches("select, textarea, input:not([type=checkbox])")) {
      // Enter must first reach the number that was typed. Then the arrows turn slides again.
      if (key === "Enter" && !target.matches("select, textarea")) soon(() => target.blur());
      return key === "Escape" ? () => target.blur() : undefined;
    }
    if (/^\d$/.test(key)) return () => { typed = (number + key).slice(-3); show(index); };
    if (key === "Enter" && number) return () => { byId("overview").close(); show(number - 1); };
    if (byId("overview").open) return key.toLowerCase() === "o" && (() => byId("overview").close());
    if (key === "Escape") return () => target.blur();
    if (key.toLowerCase() === "o") return overview;
    if (key.toLowerCase() === "f") return fullScreen;
    if (target.matches("[role=slider]")) return undefined;
    // The list of slides leaves the focus on the counter, or for a moment on its own buttons.
    const pressable = target.matches("button:not(#counter, #overview *), summary, input");
    if (key === " " && !pressable) return () => { target.blur(); turn(shiftKey ? -1 : 1); };
    return {
      ArrowRight: () => turn(1), ArrowDown: () => turn(1),
      ArrowLeft: () => turn(-1), ArrowUp: () => turn(-1),
      Home: () => show(0), End: () => show(Infinity),
    }[key];
  }

  // Capturing, to come before a slider, which would take PageUp and PageDown for itself.
  addEventListener("keydown", event => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.key === "Shift") return;
    [number, typed] = [typed, ""];
    if (number) show(index);
    settle();
    const act = action(event);
    if (!act) return;
    event.preventDefault();
    event.stopPropagation();
    act();
  }, true);

  // After the mouse has used a control, the arrows turn slides again. Only a click on a slider's
  // handle, without a drag, gives them to that slider.
  let press = null;
  addEventListener("pointerdown", event => { press = event; }, true);
  addEventListener("keydown", () => { press = null; }, true);
  addEventListener("pointerup", event => {
    if (!press?.target.closest(".noUi-target, button, summary")) return;
    const still = Math.abs(event.clientX - press.clientX) < 3;
    const handle = still && press.target.closest("[role=slider]");
    soon(() => {
      if (handle) handle.focus();
      else if (!byId("overview").open) document.activeElement.blur();
    });
  }, true);
  addEventListener("change", event => { if (press) event.target.blur(); }, true);

  // One answer of a prediction is open at a time, since all together would not fit.
  // A key on an option clicks it too. Its `toggle` comes too late to tell which was chosen last.
  addEventListener("click", ({ target }) => {
    const chosen = target.closest(".companion-prediction details");
    if (!chosen) return;
    for (const option of all("details", chosen.parentElement)) option.open &&= option === chosen;
  }, true);
  addEventListener("toggle", fit, true);

  addEventListener("hashchange", () => show(inAddress()));
  addEventListener("resize", fit);
  addEventListener("beforeprint", () => deck.forEach(slide => shrink(slide, 0.2))); // paper cannot scroll
  addEventListener("afterprint", fit);
  byId("previous").onclick = () => turn(-1);
  byId("next").onclick = () => turn(1);
  byId("counter").onclick = overview;
  byId("overview").onclick = ({ target }) => { if (target === byId("overview")) target.close(); };

  // Called by the page after each slide, while the kernel is still running the later ones.
  function arrived() {
    const slide = all(".slide").at(-1);
    deck.push(slide);
    for (const link of all("a[href]", slide)) {
      // Leaving the page would end its kernel, and no other notebook is served beside it.
      if (/^https?:/.test(link.getAttribute("href"))) link.target = "_blank";
      else link.removeAttribute("href");
    }
    show(retry ? index : inAddress());
  }

  return { arrived, byId, all, fit, show };
})();
