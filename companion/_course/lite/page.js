// What the course adds to JupyterLite's page. The build puts EDITIONS before it: name -> edition.

const WIDGET_VIEW = "application/vnd.jupyter.widget-view+json";
const notes = document.createElement("div");
notes.setAttribute("role", "status");
notes.style = "position: fixed; bottom: 36px; right: 24px; max-width: 28em; z-index: 10000";

function note(text, buttons = {}) {
  const box = notes.appendChild(document.createElement("p"));
  box.className = "companion-note";
  box.style = "padding: 1em; font: 15px/1.4 sans-serif; color: #000; background: #fff3cd; "
    + "border: 1px solid #856404; border-radius: 4px";
  box.append(text);
  for (const [textContent, onclick] of Object.entries(buttons))
    box.append(" ", Object.assign(document.createElement("button"), { textContent, onclick }));
  return box;
}

// A widget does not outlive its kernel, so a saved notebook keeps the picture under it instead.
function saveStills(contents) {
  const save = contents.save.bind(contents);
  contents.save = (path, model) => {
    if (model?.type !== "notebook" || !model.content?.cells) return save(path, model);
    const content = structuredClone(model.content);
    for (const cell of content.cells)
      for (const output of cell.outputs ?? []) delete output.data?.[WIDGET_VIEW];
    return save(path, { ...model, content });
  };
}

function sayWhileLoading(panel) {
  const start = async () => {
    const kernel = panel.sessionContext.session?.kernel;
    if (!kernel) return;
    const box = note("Python is loading into your browser. The first time can take a minute. "
      + "You can choose Run ▸ Run All Cells already.");
    const slow = setTimeout(() => box.append(" This is taking long: check your connection, "
      + "and reload the page."), 180_000);
    await kernel.requestExecute({ code: "", silent: true, store_history: false }).done
      .catch(() => {});
    clearTimeout(slow);
    box.remove();
  };
  panel.sessionContext.ready.then(start);
}

// The browser's saved copy hides the site's, so a correction comes under a name of its own.
async function offerCorrection(app, panel) {
  await panel.context.ready;
  const name = panel.context.path, edition = EDITIONS[name];
  if (!edition || panel.model.getMetadata("companion")?.edition === edition) return;
  const { contents } = app.serviceManager;
  const path = name.replace(/\.ipynb$/, `-corrected-${edition}.ipynb`);
  const exists = async () => (await contents.get("")).content.some(file => file.name === path);
  if (await exists()) return;
  const box = note(`${name} has been corrected since you saved it. Yours stays as it is.`, {
    async "Open the corrected one"() {
      try {
        const address = `../files/${encodeURIComponent(name)}?edition=${edition}`;
        const content = await (await fetch(address)).json();
        if (!(await exists()))
          await contents.save(path, { type: "notebook", format: "json", content });
        await app.commands.execute("docmanager:open", { path });
        box.remove();
      } catch {
        box.firstChild.data = "It could not be fetched. Check your connection, and try again.";
      }
    },
    Later: () => box.remove(),
  });
}

while (!window.jupyterapp) await new Promise(resolve => setTimeout(resolve, 50));
const app = window.jupyterapp, seen = new WeakSet();
document.body.append(notes);
saveStills(app.serviceManager.contents);

// JupyterLite takes the notebook out of the address. With it there, a bookmark leads back to it,
// and so does a reload in the seconds before JupyterLite has stored which tabs are open.
function keepInAddress() {
  const panel = app.shell.currentWidget, address = new URL(location);
  if (panel?.sessionContext && panel.context) address.searchParams.set("path", panel.context.path);
  else address.searchParams.delete("path");
  history.replaceState(history.state, "", address);
}

function welcome() {
  const panel = app.shell.currentWidget;
  if (!panel?.context || !panel.sessionContext || seen.has(panel)) return;
  panel.context.ready.then(keepInAddress);
  panel.context.pathChanged.connect(keepInAddress);
  seen.add(panel);
  sayWhileLoading(panel);
  offerCorrection(app, panel);
}
app.shell.currentChanged.connect(welcome);
app.shell.currentChanged.connect((_, { oldValue }) => oldValue && keepInAddress());
welcome();
