// The ipywidgets controls: where each stands, who moved it, and what ipywidgets gets wrong.

const tidy = value => (typeof value === "number" ? +value.toPrecision(12) : value);

class Control {
  constructor(name, model, onMove) {
    Object.assign(this, { name, model, touched: false, trail: [] });
    this.key = "index" in model.attributes ? "index" : "value";
    this.slides = /Slider/.test(model.get("_view_name"));
    obeyKernel(model);
    let before = this.position;
    model.on(`change:${this.key}`, () => {
      // A slider rounds its value as it is first drawn, which is nobody's action.
      if (this.slides && Math.abs(this.position - before) < this.scale.step * 1e-6) return;
      before = this.position;
      this.touched = !model.obeying;
      if (this.touched) this.trail = [...this.trail.slice(-8), [performance.now(), this.index]];
      onMove(this);
    }, this);
  }

  get position() { return tidy(this.model.get(this.key)); }

  // A slider's stops are numbered from 0 to `last`.
  get scale() {
    const { min, max, step, _options_labels: labels } = this.model.attributes;
    if (labels) return { min: 0, step: 1, last: labels.length - 1 };
    return { min, step, last: Math.floor((max - min) / step + 1e-6) };
  }

  get index() {
    const { min, step } = this.scale;
    return Math.round((this.position - min) / step);
  }

  positionAt(index) {
    const { min, step } = this.scale, position = min + index * step;
    return Math.abs(position) < step * 1e-6 ? 0 : tidy(position);
  }

  // Stops a millisecond, over the last moment.
  get speed() {
    const recent = this.trail.filter(([time]) => performance.now() - time < 250);
    if (recent.length < 2) return 0;
    const [[then, from]] = recent, [now, to] = recent.at(-1);
    return (to - from) / Math.max(now - then, 16);
  }

  moveTo(position) {
    this.model.set(this.key, position);
    this.model.save_changes();
  }

  // ipywidgets holds a move back until the one before is answered, so others could overtake it.
  flush() {
    const { model } = this;
    if (!model._msg_buffer) return;
    model.rememberLastUpdateFor(model.send_sync_message(model._msg_buffer, model.callbacks()));
    model._msg_buffer = null;
  }

  // That answer never comes if it was lost with the connection. Says whether one was awaited.
  revive() {
    const { model } = this;
    if (!model._pending_msgs) return false;
    model._pending_msgs = 0;
    model._msg_buffer = null;
    if (!Array.isArray(this.position)) // an upload is not sent twice
      model.sync("patch", model, { attrs: { [this.key]: model.get(this.key) } });
    return true;
  }

  // Go to the stop nearest to what was typed in the number beside the slider, or stay.
  type(readout) {
    const labels = this.model.get("_options_labels"), { min, step, last } = this.scale;
    const text = readout.textContent.trim();
    const shown = () => labels?.[this.position] ?? this.model.readout_formatter(this.position);
    if (text !== shown()) {
      const thousands = labels ? labels.some(label => /\d,\d{3}/.test(label)) : step * last >= 1000;
      const inPercent = labels?.some(label => label.endsWith("%")); // there, 5 means 5%
      const number = parse(inPercent ? text.replace(/%?$/, "%") : text, thousands);
      const index = labels
        ? closest(labels.keys(), i => (labels[i] === text ? -1 : Math.abs(parse(labels[i], true) - number)))
        : Math.min(Math.max(Math.round((number - min) / step), 0), last);
      if (index >= 0) this.moveTo(this.positionAt(index));
    }
    readout.textContent = shown();
  }
}

// "0,4", "40%" and "1,000" are numbers. "0.4x" and "" are NaN.
function parse(text, thousands) {
  let plain = text.replace(/[\s%]/g, "").replace("−", "-");
  const grouped = thousands && /^-?[1-9]\d{0,2}(,\d{3})+(\.\d*)?$/.test(plain);
  plain = grouped ? plain.replaceAll(",", "") : plain.replace(",", ".");
  return plain ? Number(plain) / (text.endsWith("%") ? 100 : 1) : NaN;
}

// A slider rounds what the kernel sends, and reports that as a move. By the time it arrives the
// kernel may have gone on, and would take it for the reader's.
function obeyKernel(model) {
  if ("obeying" in model) return;
  const { set_state, save_changes } = model;
  model.obeying = false;
  model.save_changes = (...all) => model.obeying || save_changes.apply(model, all);
  model.set_state = state => {
    model.obeying = true;
    set_state.call(model, state);
    model.obeying = false;
    model._buffered_state_diff = {};
  };
}

// Names for screen readers, and no stop for Tab on what cannot be moved.
function describeControls(box) {
  const set = (element, name, value) => {
    if (element.getAttribute(name) !== value) element.setAttribute(name, value);
  };
  for (const handle of box.querySelectorAll("[role=slider]")) {
    const slider = handle.closest(".widget-slider"), off = !!handle.closest("[disabled]");
    const label = slider.querySelector(".widget-label").textContent;
    const readout = slider.querySelector(".widget-readout");
    set(handle, "aria-label", label);
    set(handle, "aria-valuetext", readout.textContent);
    set(handle, "tabindex", off ? "-1" : "0");
    set(readout, "role", "textbox");
    set(readout, "aria-label", `${label}, as a number`);
    for (const part of [handle, readout]) set(part, "aria-disabled", String(off));
  }
  for (const menu of box.querySelectorAll("select")) // or JupyterLab takes the up and down arrows
    set(menu, "data-lm-suppress-shortcuts", "true");
}
