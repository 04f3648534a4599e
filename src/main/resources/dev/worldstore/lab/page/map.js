// The map view: it ties the stage, the toolbar, the timeline and the side panels together.

import { activityPanel } from './activity.js';
import { ask } from './api.js';
import { blockPanel } from './block.js';
import { button, fill, h } from './dom.js';
import { readMapAddress, writeMapAddress } from './map-address.js';
import { placesPanel } from './places.js';
import { rollbackPanel } from './rollback.js';
import { Stage } from './stage.js';
import { Timeline } from './timeline.js';
import { toolbar } from './toolbar.js';

const SETTLE_MILLIS = 120;
const OPENING_SCALE = 6;
const CLOSE_SCALE = 10;

class MapView {
  /** The side panel that is shown. */
  tab = 'activity';

  #tabs = h('div.tabs', { role: 'tablist' });
  #panel = h('div.panel', { role: 'tabpanel' });
  #message = h('div.map-message', { role: 'status' });
  #theme = matchMedia('(prefers-color-scheme: dark)');
  #dimensions = [];
  #settling = null;
  #isOpen = false;
  #isBlank = false;
  #left = false;

  constructor({ slot, entry, address }) {
    Object.assign(this, { slot, address, latest: entry.info.revision });
    const asked = readMapAddress(address.parameters);
    this.stage = new Stage(slot, {
      moved: () => this.#moved(),
      clicked: (at) => this.inspect({ dimension: this.stage.view.dimension, ...at, y: this.stage.blockAt(at)?.y }),
      isSelecting: () => this.toolbar.isSelecting(),
      selected: (box, done) => (done ? this.#selected(box) : this.stage.mark({ selection: box })),
      fetched: (picture) => this.timeline.label(picture.moment),
    });
    Object.assign(this.stage.settings, asked.settings);
    this.timeline = new Timeline(slot, this.stage, { changed: () => this.#timeChanged(), tell: (...said) => this.tell(...said) });
    this.toolbar = toolbar(this);
    this.panels = {
      activity: activityPanel(this, asked.visit),
      block: blockPanel(this, asked.block),
      rollback: rollbackPanel(this, asked.filter),
      places: placesPanel(this),
    };
    this.element = h('div.map',
      h('div.map-main', this.toolbar.element, this.#message, this.stage.element, this.timeline.element),
      h('aside.map-side', this.#tabs, this.#panel));
    this.#theme.onchange = () => this.stage.mark();
    this.#drawTab(Object.hasOwn(this.panels, asked.tab) ? asked.tab : 'activity');
    this.open(null, asked.place);
  }

  /** Opens a dimension, or for null the busiest one, where its builds are or at a place. */
  async open(dimension, place) {
    try {
      const [start] = await Promise.all([ask('start', { slot: this.slot, dimension }), this.stage.sized]);
      this.#dimensions = start.dimensions;
      this.timeline.extend(this.latest, start.oldestRevision);
      if (!this.#isOpen) this.timeline.restore(this.address.parameters);
      this.#isOpen = true;
      this.#isBlank = !start.focus && !place;
      this.stage.view.dimension = place?.dimension ?? dimension ?? 0;
      if (place) this.stage.view.moveTo(place.x + 0.5, place.z + 0.5, place.scale ?? CLOSE_SCALE);
      else if (start.focus) this.stage.view.fit(start.focus, OPENING_SCALE);
      if (dimension !== null) this.panels.block.forget();
      this.#settle();
      if (this.tab !== 'activity') this.panels[this.tab].refresh();
    } catch (error) {
      this.stage.say(error.message, 'bad');
    }
  }

  /** Flies to a place, in a step that Back undoes. With a y, it inspects that block. */
  goTo({ dimension, x, y, z }) {
    const { view } = this.stage;
    view.dimension = dimension;
    view.moveTo(x + 0.5, z + 0.5, Math.max(CLOSE_SCALE, view.scale));
    this.#isBlank = false;
    this.remember('step');
    if (y === undefined) this.#drawTab('activity');
    else this.inspect({ dimension, x, y, z });
    this.stage.mark({ block: { x, z } });
    this.#settle();
  }

  /** Flies to a box. A list that it was picked from can stay as it is. */
  fit(box, keepActivity = false) {
    this.stage.view.fit(box);
    this.#settle(keepActivity);
  }

  inspect(at) {
    this.panels.block.inspect(at);
    this.showTab('block');
  }

  /** A rollback starts from the present, so the map returns there. */
  async previewRollback(filter) {
    await this.timeline.reset();
    this.panels.rollback.choose(filter);
    this.fit(filter.box, true);
    this.showTab('rollback');
  }

  showTab(name) {
    this.#drawTab(name);
    this.panels[name].refresh();
    this.remember();
  }

  /** Answers something that the user typed. It stays until they type again, or dismiss it. */
  tell(text, tone = '') {
    const dismiss = Object.assign(button('×', () => this.tell(null), '.small'), { ariaLabel: 'Dismiss' });
    fill(this.#message, text && h(`div.notice${tone}`, h('p', text), dismiss));
  }

  /** Writes all that is shown into the address, by its method `set` or `step`. */
  remember(how = 'set') {
    if (this.#isOpen && !this.#isBlank) this.address[how](writeMapAddress(this));
  }

  changed({ info }) {
    this.latest = info.revision;
    if (!this.#isOpen || this.#isBlank) return this.open(null, readMapAddress(this.address.parameters).place);
    this.timeline.extend(info.revision);
    if (this.stage.settings.revision === null || this.stage.isFlawed) this.stage.refresh();
    this.panels[this.tab].refresh();
  }

  leave() {
    this.#left = true;
    this.#theme.onchange = null;
    this.timeline.pause();
  }

  #timeChanged() {
    if (this.tab === 'block') this.panels.block.refresh();
    this.remember();
  }

  #selected(box) {
    this.toolbar.setSelecting(false);
    this.panels.rollback.choose({ box });
    this.showTab('rollback');
  }

  #drawTab(name) {
    this.tab = name;
    fill(this.#tabs, Object.keys(this.panels).map((each) =>
      Object.assign(button(each[0].toUpperCase() + each.slice(1), () => this.showTab(each)),
        { role: 'tab', ariaSelected: String(each === name) })));
    fill(this.#panel, this.panels[name].element);
    this.stage.mark({ pointedAt: null });
    this.panels.rollback.mark();
    if (name === 'activity') this.panels.activity.look();
  }

  #moved() {
    this.#isBlank = false;
    this.stage.mark();
    clearTimeout(this.#settling);
    this.#settling = setTimeout(() => this.#settle(), SETTLE_MILLIS);
  }

  #settle(keepActivity = false) {
    if (this.#left) return;
    this.remember();
    this.toolbar.showDimensions(this.#dimensions);
    this.stage.mark();
    this.stage.refresh();
    if (keepActivity || this.tab !== 'activity') return;
    this.panels.activity.look();
    this.panels.activity.refresh();
  }
}

export const mapView = (context) => new MapView(context);
