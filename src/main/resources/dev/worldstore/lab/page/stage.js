// The canvas with its legend and notes. It keeps the picture in step with the viewport.

import { askPicture, oneAtATime } from './api.js';
import { button, fill, h, swatch } from './dom.js';
import { count, shortName } from './format.js';
import { listen } from './gestures.js';
import { paint } from './painter.js';
import { HIGHEST, Viewport } from './viewport.js';

const MARGIN = 0.1;
const LEGEND_LINES = 8;

export class Stage {
  view = new Viewport();

  /** What the server is asked to draw. A revision of null is the present. */
  settings = { colouring: 'block', maxY: HIGHEST, revision: null };

  /** Fetches the picture; the promise is settled once it is up to date. */
  refresh = oneAtATime(() => this.#fetch());

  /** Whether the picture failed, or lacks a damaged chunk. */
  isFlawed = false;

  #slot;
  #on;
  #layers = {};
  #canvas = h('canvas', { tabIndex: 0, ariaLabel: 'Map. Arrow keys move it, + and - zoom, Enter inspects its middle.' });
  #legend = h('ul.legend');
  #note = h('p.map-note', { role: 'status' });
  #readout = h('p.readout');

  /** `on` is as in gestures.js, but for hovered(), and with fetched(picture). */
  constructor(slot, on) {
    this.#slot = slot;
    this.#on = on;
    const zoom = (label, name, factor) => Object.assign(button(label, () => {
      this.view.zoom(factor);
      on.moved();
    }), { ariaLabel: name });
    this.element = h('div.stage', this.#canvas, this.#legend, this.#note, this.#readout,
      h('div.zoom', zoom('+', 'Zoom in', 2), zoom('−', 'Zoom out', 0.5)));
    listen(this.#canvas, this.view, { ...on, hovered: (at) => this.#read(at) });
    this.sized = new Promise((resolve) => {
      new ResizeObserver(([{ contentRect }]) => {
        if (contentRect.width === 0 || contentRect.height === 0) return;
        this.#resize(contentRect);
        resolve();
      }).observe(this.element);
    });
  }

  /** Sets any of selection, pointedAt, block and marks, and paints. */
  mark(layers = {}) {
    Object.assign(this.#layers, layers);
    // A rollback's marks say what differs from the present, so they are not laid over the past.
    paint(this.#canvas, this.view, { ...this.#layers, marks: this.settings.revision === null && this.#layers.marks });
  }

  blockAt({ x, z }) {
    return this.#layers.picture?.blockAt(x, z);
  }

  say(text, tone = '') {
    fill(this.#note, text).dataset.tone = tone;
  }

  #resize({ width, height }) {
    Object.assign(this.view, { width, height });
    this.#canvas.width = Math.round(width * devicePixelRatio);
    this.#canvas.height = Math.round(height * devicePixelRatio);
    this.mark();
    if (this.#layers.picture) this.refresh();
  }

  #read(at) {
    const block = at && this.blockAt(at);
    fill(this.#readout, block ? [`${at.x}, ${block.y}, ${at.z}  `, h('b', shortName(block.name))] : at && `x ${at.x}, z ${at.z}`);
  }

  async #fetch() {
    const { colouring, maxY, revision } = this.settings;
    const box = { ...this.view.box(MARGIN), maxY };
    this.element.ariaBusy = 'true';
    try {
      const picture = await askPicture({ slot: this.#slot, box, step: this.view.step(box), colouring, revision });
      this.#layers.picture?.image.close();
      this.mark({ picture: Object.assign(picture, { dimension: box.dimension }) });
      this.isFlawed = picture.damaged.length > 0;
      this.#describe(picture, colouring, revision);
      this.#on.fetched(picture);
    } catch (error) {
      this.isFlawed = true;
      this.mark({ picture: null });
      fill(this.#legend);
      this.say(error.message, 'bad');
    }
    this.element.ariaBusy = null;
  }

  #describe({ legend, sampled, exact, damaged }, colouring, revision) {
    const named = colouring === 'block' ? shortName : String;
    const rest = legend.length - LEGEND_LINES;
    fill(this.#legend,
      legend.slice(0, LEGEND_LINES).map(({ colour, label }) => h('li', swatch(colour), h('span', named(label)))),
      rest > 0 && h('li.faint', `and ${rest} more`));
    const nothing = revision === null
      ? 'Nothing is stored here. A save holds changes, not generated terrain.'
      : 'Nothing was stored here at this time.';
    const caveats = [
      damaged.length > 0 && `${count(damaged.length, 'damaged chunk')}, crossed out in red, cannot be shown.`,
      legend.length === 0 && damaged.length === 0 && nothing,
      sampled && 'This is a sample. Zoom in to see every block.',
      !exact && 'Stored chunks are shown as they are today, and may have changed since.',
    ];
    this.say(caveats.filter(Boolean).join(' ') || null, damaged.length > 0 ? 'bad' : '');
  }
}
