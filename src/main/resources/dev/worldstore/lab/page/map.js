// The map view: it ties the stage, the toolbar, the timeline and the side panels together.

import { activityPanel } from './activity.js';
import { link } from './address.js';
import { ask } from './api.js';
import { blockPanel } from './block.js';
import { button, fill, h } from './dom.js';
import { placesPanel } from './places.js';
import { rollbackPanel } from './rollback.js';
import { Stage } from './stage.js';
import { Timeline } from './timeline.js';
import { toolbar } from './toolbar.js';

const SETTLE_MILLIS = 120;
const OPENING_SCALE = 6;
const CLOSE_SCALE = 10;

/** Where each slot's map was left, so that a look at another tab does not lose the place. */
const lastPlaces = new Map();

function placeIn(parameters) {
  const place = {};
  for (const name of ['dimension', 'x', 'y', 'z', 'scale']) {
    if (Number.isFinite(parseFloat(parameters[name]))) place[name] = parseFloat(parameters[name]);
  }
  return 'x' in place && 'z' in place ? { dimension: 0, ...place } : null;
}

class MapView {
  #tabs = h('div.tabs', { role: 'tablist' });
  #panel = h('div.panel', { role: 'tabpanel' });
  #tab = 'Activity';
  #dimensions = [];
  #settling = null;
  #left = false;

  constructor({ slot, entry, parameters }) {
    this.slot = slot;
    this.latest = entry.info.revision;
    this.stage = new Stage(slot, {
      moved: () => this.#moved(),
      clicked: (at) => this.#inspect({ dimension: this.stage.view.dimension, ...at, y: this.stage.blockAt(at)?.y }),
      isSelecting: () => this.toolbar.isSelecting(),
      selected: (box, done) => (done ? this.#selected(box) : this.stage.mark({ selection: box })),
      fetched: (picture) => this.timeline.label(picture.moment),
    });
    this.timeline = new Timeline(slot, this.stage, () => this.#tab === 'Block' && this.panels.Block.refresh());
    this.toolbar = toolbar(this);
    this.panels = {
      Activity: activityPanel(this),
      Block: blockPanel(this),
      Rollback: rollbackPanel(this),
      Places: placesPanel(this),
    };
    this.element = h('div.map',
      h('div.map-main', this.toolbar.element, this.stage.element, this.timeline.element),
      h('aside.map-side', this.#tabs, this.#panel));
    this.#showTab('Activity', false);
    this.open(null, placeIn(parameters) ?? lastPlaces.get(slot));
  }

  /** Opens a dimension, or for null the busiest one, where its builds are or at a place. */
  async open(dimension, place) {
    try {
      const [start] = await Promise.all([ask('start', { slot: this.slot, dimension }), this.stage.sized]);
      this.#dimensions = start.dimensions;
      this.timeline.extend(this.latest, start.oldestRevision);
      this.isBlank = !start.focus && !place;
      this.stage.mark({ block: null });
      this.select(null);
      this.stage.view.dimension = dimension ?? 0;
      if (place) return this.goTo(place);
      if (start.focus) this.stage.view.fit(start.focus, OPENING_SCALE);
      this.#settle();
      if (this.#tab === 'Places') this.panels.Places.refresh();
    } catch (error) {
      this.stage.say(error.message, 'bad');
    }
  }

  goTo({ dimension, x, y, z, scale }) {
    const { view } = this.stage;
    view.dimension = dimension;
    view.moveTo(x + 0.5, z + 0.5, scale ?? Math.max(CLOSE_SCALE, view.scale));
    if (y !== undefined) this.#inspect({ dimension, x, y, z });
    else if (!scale) this.#showTab('Activity', false);
    if (!scale) this.stage.mark({ block: { x, z } });
    this.#settle();
  }

  fit(box) {
    this.stage.view.fit(box);
    this.#settle();
  }

  /** Selects a box or none. Flying to it leaves the list that it was picked from as it is. */
  select(box, fly = false) {
    this.panels.Rollback.select(box);
    if (box && fly) {
      this.stage.view.fit(box);
      this.#settle(false);
    }
    this.stage.mark({ selection: box, marks: null });
  }

  async previewRollback(visit) {
    await this.timeline.reset();
    this.stage.mark({ selection: visit.box });
    this.panels.Rollback.select(visit.box, visit);
    this.#showTab('Rollback');
  }

  changed({ info }) {
    this.latest = info.revision;
    if (this.isBlank) return this.open(null);
    this.timeline.extend(info.revision);
    if (this.stage.settings.revision === null) this.stage.refresh();
    this.panels[this.#tab].changed?.();
  }

  leave() {
    this.#left = true;
    this.timeline.pause();
  }

  #inspect(at) {
    this.panels.Block.inspect(at);
    this.#showTab('Block', false);
  }

  #selected(box) {
    this.toolbar.setSelecting(false);
    this.select(box);
    this.#showTab('Rollback');
  }

  #showTab(name, refresh = true) {
    this.#tab = name;
    fill(this.#tabs, Object.keys(this.panels).map((each) =>
      Object.assign(button(each, () => this.#showTab(each)), { role: 'tab', ariaSelected: String(each === name) })));
    fill(this.#panel, this.panels[name].element);
    this.stage.mark({ marks: null, pointedAt: null });
    if (refresh) this.panels[name].refresh();
  }

  #moved() {
    this.isBlank = false;
    this.stage.mark();
    clearTimeout(this.#settling);
    this.#settling = setTimeout(() => this.#settle(), SETTLE_MILLIS);
  }

  #settle(withActivity = true) {
    if (this.#left) return;
    const { dimension, x, z, scale } = this.stage.view;
    const place = { dimension, x: Math.floor(x), z: Math.floor(z), scale: Number(scale.toPrecision(3)) };
    if (!this.isBlank) {
      lastPlaces.set(this.slot, place);
      history.replaceState(null, '', link(this.slot, 'map', place));
    }
    this.toolbar.showDimensions(this.#dimensions);
    this.stage.mark();
    this.stage.refresh();
    if (withActivity && this.#tab === 'Activity') this.panels.Activity.refresh();
  }
}

export const mapView = (context) => new MapView(context);
