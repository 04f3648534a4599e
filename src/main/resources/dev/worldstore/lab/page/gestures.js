// Turns the pointer, the wheel and the keys into moves of the map, clicks and selections.

import { boxBetween } from './viewport.js';

const CLICK_PIXELS = 4;
const KEY_PIXELS = 80;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const ZOOMS = { '+': 1.5, '=': 1.5, '-': 1 / 1.5 };

/** `on` has moved(), hovered(block), clicked(block), isSelecting() and selected(box, done). */
export function listen(canvas, view, on) {
  const blockUnder = (event) => view.blockAt(event.offsetX, event.offsetY);
  let drag = null;

  canvas.onpointerdown = (event) => {
    if (event.button !== 0) return;
    canvas.setPointerCapture(event.pointerId);
    const selecting = event.shiftKey || on.isSelecting();
    drag = { left: event.clientX, top: event.clientY, from: blockUnder(event), selecting, moved: false };
  };
  canvas.onpointermove = (event) => {
    on.hovered(blockUnder(event));
    if (!drag) return;
    const [right, down] = [drag.left - event.clientX, drag.top - event.clientY];
    drag.moved ||= Math.hypot(right, down) > CLICK_PIXELS;
    if (drag.selecting) {
      on.selected(boxBetween(drag.from, blockUnder(event), view.dimension), false);
    } else if (drag.moved) {
      view.pan(right, down);
      Object.assign(drag, { left: event.clientX, top: event.clientY });
      on.moved();
    }
  };
  canvas.onpointerup = (event) => {
    if (drag?.selecting) on.selected(boxBetween(drag.from, blockUnder(event), view.dimension), true);
    else if (drag && !drag.moved) on.clicked(drag.from);
    drag = null;
  };
  canvas.onpointercancel = () => (drag = null);
  canvas.onpointerleave = () => on.hovered(null);
  canvas.addEventListener('wheel', (event) => {
    event.preventDefault();
    const pixels = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? event.deltaY : 30 * event.deltaY;
    view.zoom(2 ** (-pixels / 250), event.offsetX, event.offsetY);
    on.moved();
  }, { passive: false });
  canvas.onkeydown = (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key === 'Enter') return on.clicked(view.blockAt(view.width / 2, view.height / 2));
    if (event.key in ARROWS) view.pan(...ARROWS[event.key].map((way) => way * KEY_PIXELS));
    else if (event.key in ZOOMS) view.zoom(ZOOMS[event.key]);
    else return;
    event.preventDefault();
    on.moved();
  };
}
