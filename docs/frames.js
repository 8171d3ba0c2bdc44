// On the site there is no kernel: each canvas shows one of the frames that frames.py drew beforehand.
async function unpack(text) {
  const bytes = Uint8Array.from(atob(text), (character) => character.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream).json();
}

function addSlider(row, { label, stops, start }, onMove) {
  const make = (tag, settings) => Object.assign(document.createElement(tag), settings);
  const slider = make("input", { type: "range", max: stops.length - 1, value: start, oninput: onMove });
  const readout = make("output");
  row.appendChild(make("label")).append(make("span", { textContent: label }), slider, readout);
  return {
    get stop() {
      return slider.valueAsNumber;
    },
    show(stop) {
      slider.value = stop;
      readout.value = slider.ariaValueText = stops[stop];
    },
  };
}

async function openPage(root) {
  const { pool, frames, controls, widths, moves } = await unpack(root.dataset.frames);
  const [row, el] = root.children;
  const expand = (text) => JSON.parse(text, (_, value) => (value?.pooled >= 0 ? expand(pool[value.pooled]) : value));
  const values = { widths, parts: [], busy: false };
  const listeners = {};

  function show(frame) {
    sliders.forEach((slider, i) => slider.show(frame.stops[i]));
    const parts = expand(JSON.stringify(frame.parts ?? null));
    if (parts) values.parts = parts.map(([kind, part]) => [kind, kind === "figure" ? JSON.stringify(part) : part]);
    Object.assign(values, { grips: frame.grips, message: frame.message ?? "" });
    for (const name of ["parts", "grips", "message"]) listeners[`change:${name}`]?.();
  }

  // Of the frames that this handle can reach, the one whose grip is nearest on the screen.
  // After an arrow key, only those in its direction count.
  function drag({ handle, grip, figure, x, y, axis, ladder }) {
    const axes = scales(el.querySelectorAll(".vibkit-figure")[figure]);
    const gap = (axis, from, to) => (from === null ? 0 : axis.pixel(from) - axis.pixel(to));
    const gripIn = (frame) => frame.grips.find((each) => each.handle === handle && each.grip === grip);
    const distance = (frame) => Math.hypot(gap(axes.x, gripIn(frame).x, x), gap(axes.y, gripIn(frame).y, y));
    const isKept = (frame) => sliders.every((slider, i) => moves[handle].includes(i) || frame.stops[i] === slider.stop);
    const isAhead = (frame) => !ladder || (gripIn(frame)[axis] - { x, y }[axis]) / (ladder.at(-1) - ladder[0]) > 1e-6;
    const [nearest] = frames.filter(isKept).filter(isAhead).sort((a, b) => distance(a) - distance(b));
    if (nearest) show(nearest);
  }

  const follow = () => show(frames.find((frame) => sliders.every((slider, i) => frame.stops[i] === slider.stop)));
  const sliders = controls.map((control) => addSlider(row, control, follow));
  follow();
  const model = {
    get: (name) => values[name],
    set: (_, dragged) => drag(dragged),
    save_changes() {},
    on: (event, listener) => (listeners[event] = listener),
  };
  openCanvas(model, el, Promise.resolve(Plotly));
}

addEventListener("DOMContentLoaded", () => document.querySelectorAll(".vibkit-page").forEach(openPage));
