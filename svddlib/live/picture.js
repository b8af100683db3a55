// The browser's half of `Picture`: show each frame, and report the pointer and the keys.

const ARROWS = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1 };

// This runs once, however many cells show the lab.
function initialize({ model }) {
  model.on("msg:custom", ({ download }, [content]) => {
    const link = document.createElement("a");
    [link.download, link.href] = [download, URL.createObjectURL(new Blob([content]))];
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  });
}

function render({ model, el }) {
  const image = el.appendChild(document.createElement("img"));
  el.classList.add("svdd-picture");
  [image.width, image.height] = model.get("size");
  image.draggable = false;

  // The browser keeps the old frame up until the new one has loaded, so nothing flickers. A data
  // address loads some milliseconds sooner than a blob's.
  function show() {
    image.src = `data:image/jpeg;base64,${model.get("value")}`;
    image.alt = model.get("alt");
  }
  model.on("change:value", show);
  show();
  if (model.get("interactive")) followHand(model, image);

  // Ask for exactly as many pixels as this screen has, and again when the page is zoomed.
  function reportDensity() {
    model.set("density", Math.min(Math.max(devicePixelRatio, 1), 3));
    model.save_changes();
  }
  reportDensity();

  const ended = new AbortController();
  addEventListener("resize", reportDensity, { signal: ended.signal });
  helpSliders(el, { capture: true, signal: ended.signal });
  reportActions(model, el, { signal: ended.signal });
  turnSlides({ capture: true, signal: ended.signal });  // from slides.js
  return () => ended.abort();
}

// A click on a button in a read-out, or anywhere in the row of a table that has one.
function reportActions(model, el, options) {
  document.addEventListener("click", ({ target }) => {
    const button = target.closest("[data-action]") ?? target.closest("tr")?.querySelector("[data-action]");
    if (!button || !el.closest(".svdd-lab")?.contains(button)) return;
    model.send({ action: button.dataset.action, row: Number(button.dataset.row) });
  }, options);
}

function followHand(model, image) {
  let press = 0;
  const place = (event) => {
    const box = image.getBoundingClientRect();
    return [(event.clientX - box.left) / box.width, (box.bottom - event.clientY) / box.height];
  };
  image.tabIndex = 0;
  image.dataset.lmSuppressShortcuts = "true";
  image.setAttribute("aria-description", "Space selects the next point. Arrow keys move it.");
  image.onpointerdown = (event) => {
    if (event.button !== 0) return;
    image.setPointerCapture(event.pointerId);
    press = Date.now();
    model.send({ press: [press, ...place(event)] });
  };
  image.onpointermove = (event) => {
    if (!image.hasPointerCapture(event.pointerId)) return;
    model.set("pointer", [press, ...place(event)]);
    model.save_changes();
  };
  image.onkeydown = (event) => {
    if (!(event.key in ARROWS || [" ", "Delete", "Backspace"].includes(event.key))) return;
    event.preventDefault();
    event.stopPropagation();
    model.send({ key: event.key, shift: event.shiftKey });
  };
}

// A stock slider has no name for a screen reader, and without steps an arrow key moves it by a
// tenth of its length. Give this lab's sliders their labels, and steps of a hundredth.
function helpSliders(el, options) {
  const rowOf = ({ target }) =>
    el.closest(".svdd-lab")?.contains(target) && target.matches(".noUi-handle")
      ? target.closest(".widget-slider")
      : null;
  document.addEventListener("focusin", (event) => {
    const row = rowOf(event);
    if (row) event.target.ariaLabel = row.querySelector("label").textContent;
  }, options);
  document.addEventListener("keydown", (event) => {
    const row = rowOf(event);
    if (!row || !(event.key in ARROWS) || row.querySelector("[disabled]")) return;
    const slider = row.querySelector(".slider").noUiSlider;
    const { range, step } = slider.options;
    slider.set(slider.get(true) + ARROWS[event.key] * (step || (range.max - range.min) / 100));
    event.preventDefault();
    event.stopPropagation();
  }, options);
}

export default { initialize, render };
