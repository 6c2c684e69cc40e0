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

const panels = path => [...app.shell.widgets("main")].filter(panel => panel.context?.path === path);

// A widget does not outlive its kernel, so a saved notebook keeps the picture under it instead.
// And JupyterLite's table of contents fails on an output that is stored as a list of lines.
function asStored(notebook) {
  const content = structuredClone(notebook);
  for (const { data = {} } of content.cells.flatMap(cell => cell.outputs ?? [])) {
    delete data[WIDGET_VIEW];
    for (const [kind, lines] of Object.entries(data))
      if (Array.isArray(lines) && !kind.endsWith("json")) data[kind] = lines.join("");
  }
  return { type: "notebook", format: "json", content };
}

// JupyterLite keeps an uploaded notebook as base64, which no Jupyter opens once it is downloaded.
// A tab that has the old one open would also overwrite it.
function keepSavable(contents) {
  const save = contents.save.bind(contents);
  contents.save = async (path, model) => {
    if (model?.content?.cells) return save(path, { ...model, ...asStored(model.content) });
    const saved = await save(path, model);
    if (model?.format !== "base64" || model.chunk > 0 || !path.endsWith(".ipynb")) return saved;
    const { content } = await contents.get(path, { content: true, type: "notebook", format: "json" });
    if (!content?.cells) return saved;
    const again = await save(path, asStored(content));
    await panels(path)[0]?.context.revert();
    return again;
  };
}

// A download takes what was last saved, and would lack the last edits without a word.
function saveBeforeDownloads(commands) {
  const execute = commands.execute.bind(commands);
  const edited = () => [...app.shell.widgets("main")].filter(panel => panel.context?.model.dirty);
  commands.execute = (id, args) => id.endsWith(":download")
    ? Promise.all(edited().map(panel => panel.context.save())).then(() => execute(id, args))
    : execute(id, args);
}

// One note serves all the kernels that are starting.
let loading, starting = 0;
async function sayWhileLoading(kernel) {
  if (!kernel) return;
  if (!starting++) {
    const box = loading = note("Python is loading into your browser. The first time can take a minute. "
      + "You can choose Run ▸ Run All Cells already.");
    setTimeout(() => box.append(" This is taking long: check your connection, and reload the page."), 180_000);
  }
  await kernel.requestExecute({ code: "", silent: true, store_history: false }).done.catch(() => {});
  if (!--starting) loading.remove();
}

// The browser's saved copy hides the site's, so a correction comes under a name of its own.
async function offerCorrection(app, panel) {
  await panel.context.ready;
  const name = panel.context.path, edition = EDITIONS[name];
  const theirs = panel.model.getMetadata("companion")?.edition; // none, if it came from elsewhere
  if (!edition || !theirs || theirs === edition) return;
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
keepSavable(app.serviceManager.contents);
saveBeforeDownloads(app.commands);

// JupyterLite takes the notebook out of the address. With it there, a bookmark leads back to it,
// and so does a reload in the seconds before JupyterLite has stored which tabs are open.
function keepInAddress() {
  const panel = app.shell.currentWidget, address = new URL(location);
  if (panel?.sessionContext && panel.context) address.searchParams.set("path", panel.context.path);
  else address.searchParams.delete("path");
  history.replaceState(history.state, "", address);
}

// A link to a section is followed before a notebook that it opens is ready. So follow it again.
app.commands.commandExecuted.connect(async (_, { id, args, result }) => {
  if (id !== "rendermime:handle-local-link" || !args.id) return;
  await result;
  const [panel] = panels(args.path);
  await panel?.revealed;
  await Promise.all(panel?.content.widgets?.map(cell => cell.ready) ?? []);
  panel?.setFragment(args.id);
});

function welcome() {
  const panel = app.shell.currentWidget;
  if (!panel?.context || !panel.sessionContext || seen.has(panel)) return;
  panel.context.ready.then(keepInAddress);
  panel.context.pathChanged.connect(keepInAddress);
  seen.add(panel);
  const session = panel.sessionContext, say = () => sayWhileLoading(session.session?.kernel);
  session.ready.then(say);
  let restarted = false; // a request sent before the kernel is connected again would be lost
  session.statusChanged.connect((_, status) => { restarted ||= status.endsWith("restarting"); });
  session.connectionStatusChanged.connect((_, status) => {
    if (status === "connected" && restarted) say(restarted = false);
  });
  offerCorrection(app, panel);
}
app.shell.currentChanged.connect(welcome);
app.shell.currentChanged.connect((_, { oldValue }) => oldValue && keepInAddress());
welcome();
