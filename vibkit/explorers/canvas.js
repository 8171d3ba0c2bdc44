// Paints the parts that canvas.py sends: [kind, content] pairs, in order.
const TAGS = { figure: "div", text: "p", audio: "audio" };
const CONFIG = { displaylogo: false, typesetMath: false, showSendToCloud: false };

// Converts between a figure's first axes and pixels on the screen.
function scales(figure) {
  const box = figure?.querySelector(".nsewdrag")?.getBoundingClientRect();
  if (!box?.width) return null;
  const scale = ({ type, range: [low, high] }, start, length) => ({
    pixel: (value) => start + (length * ((type === "log" ? Math.log10(value) : value) - low)) / (high - low),
    value(pixel) {
      const along = low + (high - low) * Math.min(1, Math.max(0, (pixel - start) / length));
      return type === "log" ? 10 ** along : along;
    },
  });
  const { xaxis, yaxis } = figure.layout;
  return { box, x: scale(xaxis, box.left, box.width), y: scale(yaxis, box.bottom, -box.height) };
}

// Lays the grips over the figures, and tells the model where they are dragged to.
// Returns the function that puts them in their places.
function addGrips(model, layer, parts) {
  const scalesOf = (grip) => scales(parts.querySelectorAll(".vibkit-figure")[grip.figure]);
  let moves = Date.now(); // makes each report differ from the last

  function put(node, grip) {
    const axes = scalesOf(grip);
    node.hidden = !axes;
    if (!axes) return;
    const { box } = axes;
    const origin = layer.getBoundingClientRect();
    const at = node.held ?? grip;
    const x = grip.x === null ? box.left : axes.x.pixel(at.x);
    const y = grip.y === null ? box.top : axes.y.pixel(at.y);
    node.hidden = !(x > box.left - 2 && x < box.right + 2 && y > box.top - 2 && y < box.bottom + 2);
    node.className = `vibkit-grip vibkit-${grip.y === null ? "x" : grip.x === null ? "y" : "point"}`;
    node.style.left = `${x - origin.left}px`;
    node.style.top = `${y - origin.top}px`;
    node.style.width = grip.x === null ? `${box.width}px` : "";
    node.style.height = grip.y === null ? `${box.height}px` : "";
  }

  function create(index) {
    const node = Object.assign(document.createElement("div"), { title: "Drag me" });
    const grip = () => model.get("grips")[index];
    function report() {
      model.set("dragged", { ...grip(), ...node.held, move: moves++ });
      model.save_changes();
    }
    node.onpointerdown = (event) => {
      event.preventDefault();
      node.setPointerCapture(event.pointerId);
    };
    node.onpointermove = (event) => {
      const axes = node.hasPointerCapture(event.pointerId) && scalesOf(grip());
      if (!axes) return;
      node.held = { x: axes.x.value(event.clientX), y: axes.y.value(event.clientY) };
      put(node, grip());
      if (!model.get("slow")) report();
    };
    node.onlostpointercapture = () => {
      if (node.held && model.get("slow")) report();
      node.held = null;
      put(node, grip());
    };
    return node;
  }

  return () => {
    const grips = model.get("grips");
    if (layer.children.length !== grips.length) layer.replaceChildren(...grips.map((_, i) => create(i)));
    grips.forEach((grip, i) => put(layer.children[i], grip));
  };
}

function render({ model, el }) {
  const shared = (globalThis.vibkitPlotly ??= Promise.withResolvers());
  el.classList.add("vibkit-canvas");
  el.innerHTML = `<p class="vibkit-message" role="alert"></p><div class="vibkit-parts"></div>
    <div class="vibkit-grips"></div>`;
  const [message, parts, layer] = el.children;
  const placeGrips = addGrips(model, layer, parts);
  let painting = false;
  let stale = false;

  function arrange(Plotly) {
    const wanted = model.get("parts");
    const kinds = wanted.map(([kind]) => kind);
    if (parts.dataset.kinds === kinds.join()) return;
    parts.dataset.kinds = kinds.join();
    parts.querySelectorAll(".vibkit-figure").forEach((node) => Plotly.purge(node));
    const widths = [...model.get("widths")];
    parts.replaceChildren(
      ...kinds.map((kind) => {
        const node = document.createElement(TAGS[kind]);
        node.className = `vibkit-${kind}`;
        if (kind === "figure") node.style.flexBasis = `${99 * (widths.shift() ?? 1)}%`;
        if (kind === "audio") node.controls = true;
        return node;
      }),
    );
  }

  async function paintPart(Plotly, node, kind, content, width) {
    if (node.painted === content && node.paintedWidth === width) return;
    [node.painted, node.paintedWidth] = [content, width];
    if (kind === "text") node.textContent = content;
    if (kind === "audio" && node.src !== content) node.src = content;
    if (kind !== "figure") return;
    const { data, layout } = JSON.parse(content);
    node.style.height = `${layout.height ?? 320}px`;
    // A constant uirevision keeps the learner's zoom from one frame to the next.
    const isNew = !node.layout;
    // Where there are grips, a drag that misses one should not zoom.
    const dragmode = model.get("grips").length ? false : "zoom";
    await Plotly.react(node, data, { uirevision: 1, height: 320, dragmode, ...layout, width }, CONFIG);
    if (isNew) node.on("plotly_relayout", placeGrips);
  }

  // Frames that arrive during a paint are skipped, except for the last.
  async function paint() {
    stale = true;
    if (painting) return;
    painting = true;
    try {
      const Plotly = await shared.promise;
      while (stale && el.clientWidth > 0) {
        stale = false;
        arrange(Plotly);
        const nodes = [...parts.children];
        const widths = nodes.map((node) => node.clientWidth);
        const paintOne = ([kind, content], i) => paintPart(Plotly, nodes[i], kind, content, widths[i]);
        await Promise.all(model.get("parts").map(paintOne));
        placeGrips();
        await new Promise(requestAnimationFrame);
      }
    } catch (error) {
      message.textContent = `The figure could not be drawn: ${error}`;
    } finally {
      painting = false;
    }
  }

  function showStatus() {
    message.textContent = model.get("message");
    el.classList.toggle("vibkit-busy", model.get("busy"));
  }

  model.on("change:parts", paint);
  model.on("change:grips", placeGrips);
  model.on("change:message", showStatus);
  model.on("change:busy", showStatus);
  const resizes = new ResizeObserver(paint); // also fires when the cell first scrolls into view
  resizes.observe(el);
  showStatus();
  return () => {
    resizes.disconnect();
    shared.promise.then((Plotly) => parts.querySelectorAll(".vibkit-figure").forEach((node) => Plotly.purge(node)));
  };
}

export default { render };
