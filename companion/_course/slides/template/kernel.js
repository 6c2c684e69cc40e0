// Brings the explorers to life, and says when only a reload can.
// Voilà's own script connects to the kernel, and draws the formulas and the other outputs.
const kernel = (() => {
  const { byId, all, fit } = slides;
  const pause = ms => new Promise(resolve => setTimeout(resolve, ms));
  const manager = () => window.jupyterapp?.widgetManager;
  const WIDGET = "application/vnd.jupyter.widget-view+json";

  let slow, cell = ""; // the cell that runs, until the last has

  // Some stalls send no event, such as a server that stops in the middle of the page.
  function running(name = "") {
    say("Starting the explorers…");
    slow = (cell = name)
      ? setTimeout(say, 15_000, `${name} is slow to end, and later slides wait for it. Reload if it stays so.`)
      : setTimeout(say, 60_000, "The explorers are slow to start. Reload if they stay blank.");
  }
  running();

  function failed(text) {
    const remark = Object.assign(document.createElement("p"), { textContent: text });
    byId("remarks").firstElementChild.append(remark);
    byId("remarks").hidden = false;
  }

  function say(text) {
    clearTimeout(slow);
    byId("notice").textContent = text;
  }

  // Voilà would draw a widget before its state has come. ipywidgets then looks for that state for
  // two seconds, and a widget whose state comes just as they end stays blank for good.
  async function drawWidgets() {
    while (!manager()?.restoredStatus) await pause(50);
    for (const script of all("script[data-widget]")) {
      const view = manager().rendermime.createRenderer(WIDGET);
      view.renderModel(JSON.parse(script.textContent));
      view.addClass("jp-OutputArea-output");
      view.constructor.attach(view, script.parentElement);
      script.remove();
    }
  }

  async function start() {
    const drawn = slide => slide.querySelector(".companion-picture")?.naturalWidth
      || slide.querySelector("[role=alert]");
    const ready = () => byId("MJX-CHTML-styles") && !document.querySelector(".output > script")
      && all("[data-kind=explorer]").every(drawn);
    await drawWidgets();
    while (!ready()) await pause(50);
    await document.fonts.ready;
    fit();
    say("");
    document.body.dataset.ready = "";
  }

  // One question without an answer may be a hiccup of the network. Two in a row are a loss.
  async function watch(ask) {
    for (let missed = 0; ; await pause(3000)) {
      const status = await ask().then(response => response.status, () => 0);
      if (status === 404) {
        manager()?.kernel?.dispose(); // or the explorers would go on waiting for it
        return say("The explorers have lost their kernel. Reload the page.");
      }
      if (status === 200 && missed >= 2) say("");
      missed = status === 200 ? 0 : missed + 1;
      if (missed >= 2) say("No server. The slides still turn. Reload only once it is back.");
    }
  }

  // Binder ends a kernel that has run nothing for ten minutes, and then its server. Someone who
  // turns a slide or takes a vote is still there, so the kernel runs an empty line. No timer does.
  let attended = -Infinity;
  function attend({ isTrusted, timeStamp }) {
    const connection = manager()?.kernel;
    if (!isTrusted || timeStamp < attended + 1000) return;
    if (connection?.connectionStatus !== "connected") return;
    attended = timeStamp;
    connection.requestExecute({ code: "", silent: true, store_history: false }).done.catch(() => {});
  }
  addEventListener("keydown", attend, true);
  addEventListener("pointerdown", attend, true);

  // Called by the page after its last slide.
  function connect() {
    running();
    const { baseUrl, kernelId } = JSON.parse(byId("jupyter-config-data").textContent);
    const address = `${baseUrl}api/kernels/${kernelId}?no_track_activity=1`;
    const headers = { "X-XSRFToken": document.cookie.match(/\b_xsrf=([^;]*)/)?.[1] ?? "" };
    // Voilà ends the kernel when the page is left, but only once it has connected to it.
    addEventListener("pagehide", () => {
      if (!manager()) fetch(address, { method: "DELETE", headers, keepalive: true });
    });
    start();
    watch(() => fetch(address, { headers }));
  }

  document.addEventListener("readystatechange", () => {
    if (!byId("jupyter-config-data")) say(`The slides stopped loading. Reload the page.${cell && ` ${cell} was running.`}`);
  });
  // A page that comes back from the browser's memory has lost its kernel.
  addEventListener("pageshow", event => { if (event.persisted) location.reload(); });

  return { connect, failed, running };
})();
