// A part of the page that shows an answer of the server, and can be brought up to date.

import { oneAtATime } from './api.js';
import { button, fill, h, problem } from './dom.js';

const TYPING_MILLIS = 200;
const FOCUSABLE = 'a, button, summary';

/** An element that is replaced between the press and the release loses its click. */
let pressed = null;
addEventListener('pointerdown', (event) => (pressed = event.target), true);
for (const end of ['pointerup', 'pointercancel', 'blur']) addEventListener(end, () => (pressed = null));

/** Replaces an element's children, but keeps what was unfolded and what had the focus. */
function redraw(element, content) {
  const folds = () => [...element.querySelectorAll('details[data-key]')];
  const wasOpen = new Map(folds().map((fold) => [fold.dataset.key, fold.open]));
  const focused = [...element.querySelectorAll(FOCUSABLE)].indexOf(document.activeElement);
  fill(element, content);
  folds().forEach((fold) => (fold.open = wasOpen.get(fold.dataset.key) ?? fold.open));
  element.querySelectorAll(FOCUSABLE)[focused]?.focus({ preventScroll: true });
}

/** Shows `draw(await load())`, or the error. It is drawn again only if the answer differs. */
export function panel(load, draw) {
  const element = h('div');
  let shown = null;
  let clearings = 0;
  const refresh = oneAtATime(async () => {
    element.ariaBusy = 'true';
    const began = clearings;
    const outcome = await Promise.resolve().then(load).then((answer) => ({ answer }), ({ message }) => ({ message }));
    while (element.contains(pressed)) await new Promise((resolve) => setTimeout(resolve, TYPING_MILLIS));
    if (began === clearings && JSON.stringify(outcome) !== JSON.stringify(shown)) {
      shown = outcome;
      redraw(element, 'message' in outcome ? problem(outcome.message) : draw(outcome.answer));
    }
    element.ariaBusy = null;
  });
  /** Also drops an answer that is on its way, since that is to an earlier question. */
  function clear() {
    clearings++;
    shown = null;
    fill(element);
  }
  return { element, refresh, clear, hasFailed: () => shown?.message !== undefined };
}

/** A panel of pages. `loadPage(next)` gives one with its own `next`, and `draw` takes them all. */
export function pagedPanel(loadPage, draw, moreLabel = 'Show more') {
  let pages = [];
  let wanted = 1;
  async function load() {
    const loading = pages;
    while (loading.length < wanted && (loading.length === 0 || loading.at(-1).next != null)) {
      loading.push(await loadPage(loading.at(-1)?.next));
    }
    return [...loading];
  }
  function more() {
    wanted++;
    list.refresh();
  }
  const list = panel(load, (all) => [draw(all), all.at(-1).next != null && h('div.more', button(moreLabel, more))]);
  function refresh() {
    pages = [];
    return list.refresh();
  }
  const rewind = () => (wanted = 1);
  function restart() {
    rewind();
    return refresh();
  }
  return { ...list, refresh, rewind, restart };
}

/** A search box whose text is the address's `search`. */
export function searchBox(label, address, changed) {
  const value = address.parameters.search ?? '';
  const input = h('input.search', { type: 'search', value, placeholder: label, ariaLabel: label, maxLength: 255 });
  let typing;
  input.oninput = () => {
    address.set({ search: input.value || null });
    clearTimeout(typing);
    typing = setTimeout(changed, TYPING_MILLIS);
  };
  return input;
}
