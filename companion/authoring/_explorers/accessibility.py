"""What ipywidgets leaves out for screen readers and keyboards: names, and a menu's arrows."""

import html

_SCRIPT = """
const root = this.closest(".companion-explorer");
if (!root || root.dataset.named) return;
root.dataset.named = "true";
const name = () => {
  for (const handle of root.querySelectorAll("[role=slider]:not([aria-label])")) {
    const slider = handle.closest(".widget-slider");
    const label = slider.querySelector(".widget-label").textContent;
    handle.setAttribute("aria-label", label);
    const readout = slider.querySelector(".widget-readout");
    readout.setAttribute("role", "textbox");
    readout.setAttribute("aria-label", label + ", as a number");
  }
  for (const menu of root.querySelectorAll("select:not([data-lm-suppress-shortcuts])"))
    menu.dataset.lmSuppressShortcuts = "true"; // or JupyterLab takes the up and down arrows
  for (const picture of root.querySelectorAll("img:not([alt])"))
    picture.alt = "The figure, which the next paragraph describes";
  for (const summary of root.querySelectorAll(".companion-summary:not([aria-live])"))
    summary.setAttribute("aria-live", "polite");
};
new MutationObserver(name).observe(root, {childList: true, subtree: true});
name();
"""

# For an HTML widget inside the explorer. A <script> there would not run, but a load event does.
NAMES = f"""<style onload="{html.escape(_SCRIPT)}">
.companion-explorer [role=slider]:focus-visible {{
  outline: 2px solid #0072b2; outline-offset: 2px; }}
</style>"""
