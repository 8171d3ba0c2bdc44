// The anywidget that joins a canvas to its kernel.
const PATIENCE = { idle: 3000, busy: 30000 }; // ms
const SILENT =
  "The kernel is not answering, so this picture may not match its controls. Wait if a cell is " +
  "still running. Otherwise choose Run > Run All Cells.";
const GONE = "The kernel has stopped or restarted. Choose Run > Run All Cells to use these controls.";

// After each use of a control, asks whether the kernel is there, and says so if it is not.
function watchKernel(state, root, warn, signal) {
  let timer = null;
  function ask() {
    const wait = PATIENCE[state.get("busy") ? "busy" : "idle"];
    timer ??= setTimeout(() => warn(state.comm_live ? SILENT : GONE), wait);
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
  for (const use of ["pointerdown", "keydown"]) root.addEventListener(use, ask, { capture: true, signal });
  const events = "msg:custom change:busy comm_live_update";
  state.on(events, hear);
  signal.addEventListener("abort", () => state.off(events, hear));
  hear();
}

// ipywidgets reads "30%" as 30, and ignores what is typed beside a stepped slider, so the kernel reads it.
function sendTypedValues(state, root, signal) {
  let before;
  function handle(event) {
    const slider = [...root.querySelectorAll(".widget-readout")].indexOf(event.target);
    if (slider < 0 || (event.type === "keydown" && event.key !== "Enter")) return;
    event.stopPropagation();
    const text = event.target.textContent;
    if (event.type === "focusin") {
      before = text;
      getSelection().selectAllChildren(event.target);
    } else if (event.type === "keydown") {
      event.preventDefault();
      event.target.blur();
    } else if (event.type === "focusout" && text !== before) {
      event.target.textContent = before;
      state.send({ kind: "typed", slider, text });
    }
  }
  for (const type of ["focusin", "keydown", "blur", "focusout"]) root.addEventListener(type, handle, { capture: true, signal });
}

async function render({ model, el }) {
  const state = await model.widget_manager.get_model(model.get("canvas"));
  const plotly = (globalThis.vibkitPlotly ??= Promise.withResolvers()).promise;
  const { warn, close } = openCanvas(state, el, plotly);
  const closing = new AbortController();
  const joining = new ResizeObserver(() => {
    const root = el.closest(".vibkit-explorer"); // once the canvas is in the page
    if (!root) return;
    joining.disconnect();
    watchKernel(state, root, warn, closing.signal);
    sendTypedValues(state, root, closing.signal);
  });
  joining.observe(el);
  return () => {
    joining.disconnect();
    closing.abort();
    close();
  };
}

export default { render };
