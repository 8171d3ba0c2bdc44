// The anywidget that joins a canvas to its kernel.
const PATIENCE = { idle: 3000, busy: 30000 }; // ms
const PAUSE = 300; // ms before asking: a new frame is answer enough, and must not wait in line
const SILENT =
  "The kernel is not answering, so this picture may not match its controls. Wait if a cell is " +
  "still running. Otherwise choose Run > Run All Cells.";
const GONE = "The kernel has stopped or restarted. Choose Run > Run All Cells to use these controls.";

// After each use of a control, asks whether the kernel is there, and says so if it is not.
function watchKernel(state, root, warn, signal) {
  let timer = null;
  function ask() {
    const wait = PATIENCE[state.get("busy") ? "busy" : "idle"];
    timer = setTimeout(() => warn(state.comm_live ? SILENT : GONE), wait);
    try {
      state.send({ kind: "there?" });
    } catch {
      warn(GONE);
    }
  }
  function hear() {
    clearTimeout(timer);
    timer = null;
    warn(state.comm_live ? "" : GONE);
  }
  const askSoon = () => (timer ??= setTimeout(ask, PAUSE));
  const options = { capture: true, signal };
  for (const use of ["pointerdown", "keydown"]) root.addEventListener(use, askSoon, options);
  // A kernel may stop in the middle of a drag, and a drag may end anywhere on the page.
  const askOnRelease = () => document.addEventListener("pointerup", askSoon, { ...options, once: true });
  root.addEventListener("pointerdown", askOnRelease, options);
  const events = "msg:custom change:parts change:busy comm_live_update";
  state.on(events, hear);
  signal.addEventListener("abort", () => state.off(events, hear));
  hear();
}

async function render({ model, el }) {
  const state = await stateOf(model);
  const plotly = (globalThis.vibkitPlotly ??= Promise.withResolvers()).promise;
  const { warn, close } = openCanvas(state, el, plotly);
  const closing = new AbortController();
  const joining = new ResizeObserver(() => {
    const root = el.closest(".vibkit-explorer"); // once the canvas is in the page
    if (!root) return;
    joining.disconnect();
    watchKernel(state, root, warn, closing.signal);
    const controls = root.querySelector(".vibkit-controls");
    nameSliders(controls, closing.signal);
    keepInView(controls, closing.signal);
    sendTypedValues(state, controls, closing.signal);
  });
  joining.observe(el);
  return () => {
    joining.disconnect();
    closing.abort();
    close();
  };
}

export default { render };
