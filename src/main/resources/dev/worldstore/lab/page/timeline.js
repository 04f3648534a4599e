// The time slider. It runs over revisions, so that quiet nights take no room.

import { ask } from './api.js';
import { button, fill, form, h } from './dom.js';
import { number, time } from './format.js';

const REPLAY_FRAMES = 80;
const FRAME_MILLIS = 70;

export class Timeline {
  #stage;
  #changed;
  #oldest = 0;
  #latest = 0;
  #range = null;
  #playing = null;
  #slider = h('input', { type: 'range', ariaLabel: 'Time', oninput: () => this.show(this.#slider.valueAsNumber) });
  #play = button('Replay', () => (this.#playing ? this.pause() : this.play()), '.play');
  #now = button('Now', () => this.reset());
  #time = h('input.time', { ariaLabel: 'Time shown', title: 'Type a time, or an age such as 2h', spellcheck: false });
  #revision = h('small');

  /** `on` has changed(), for when the user has chosen another time, and tell(message). */
  constructor(slot, stage, on) {
    this.#stage = stage;
    this.#changed = on.changed;
    const jump = async () => {
      try {
        const { revision } = await ask('moment', { slot, time: this.#time.value.trim() });
        this.#time.blur();
        this.#range = null;
        on.tell(null);
        this.show(revision);
      } catch (error) {
        on.tell(error.message, '.bad');
      }
    };
    this.element = h('div.timeline', this.#play, this.#slider, form('', jump, this.#time, this.#revision), this.#now);
    this.#draw();
  }

  /** Sets the revisions that history covers. */
  extend(latest, oldest = this.#oldest) {
    this.#latest = latest;
    this.#oldest = oldest;
    this.#draw();
  }

  /** Returns the time that is shown, as parameters of the address. */
  parameters() {
    return { revision: this.#stage.settings.revision, range: this.#range?.join('..') };
  }

  /** Takes such parameters. What history no longer covers gives way to what it does. */
  restore({ revision, range }) {
    const [first, last] = (range?.match(/^(\d+)\.\.(\d+)$/) ?? []).slice(1).map(Number);
    if (last <= this.#latest) this.narrow(first, last);
    this.#choose(/^\d+$/.test(revision) ? Number(revision) : null);
  }

  /** Narrows the slider to some revisions, until “Now”. */
  narrow(first, last) {
    this.#range = [Math.max(first, this.#oldest), last];
  }

  /** Says which moment the picture shows. */
  label(moment) {
    if (document.activeElement !== this.#time) this.#time.value = moment.time ? time(moment.time) : 'start of history';
    fill(this.#revision, `revision ${number(moment.revision)}`);
  }

  async show(revision) {
    this.pause();
    await this.#set(revision);
    this.#changed();
  }

  reset() {
    this.#range = null;
    return this.show(null);
  }

  pause() {
    this.#playing = null;
    this.#draw();
  }

  async play(fromStart = false) {
    const playing = (this.#playing = {});
    const [first, last] = this.#bounds();
    const stride = Math.ceil((last - first) / REPLAY_FRAMES);
    const shown = this.#stage.settings.revision ?? last;
    let revision = fromStart || shown >= last ? first : shown;
    while (this.#playing === playing) {
      await Promise.all([this.#set(revision), new Promise((resolve) => setTimeout(resolve, FRAME_MILLIS))]);
      if (revision >= last && this.#playing === playing) this.pause();
      revision = Math.min(last, revision + stride);
    }
    this.#changed();
  }

  #bounds() {
    return this.#range ?? [this.#oldest, this.#latest];
  }

  #choose(revision) {
    const isPast = revision !== null && revision < this.#latest;
    this.#stage.settings.revision = isPast ? Math.max(revision, this.#oldest) : null;
    this.#draw();
  }

  #set(revision) {
    this.#choose(revision);
    return this.#stage.refresh();
  }

  #draw() {
    const [min, max] = this.#bounds();
    const { revision } = this.#stage.settings;
    Object.assign(this.#slider, { min, max, value: revision ?? max, disabled: min >= max });
    fill(this.#play, this.#playing ? 'Pause' : 'Replay').disabled = min >= max;
    this.#now.disabled = revision === null && !this.#range;
    this.element?.classList.toggle('past', revision !== null);
  }
}
