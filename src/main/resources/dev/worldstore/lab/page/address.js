// The page's address, #/SLOT/VIEW?PARAMETERS. It holds all that a view shows, so it can be shared.

/** Where each view of each world was left, so that a look at another tab loses nothing. */
const lastParameters = new Map();

/** A parameter that is null, undefined or false is left out. */
export function link(slot, view, parameters = {}) {
  const given = Object.entries(parameters).filter(([, value]) => value != null && value !== false);
  const query = String(new URLSearchParams(given)).replaceAll('%2C', ',').replaceAll('%3A', ':');
  return `#/${encodeURIComponent(slot)}/${view}${query && `?${query}`}`;
}

export const lastLink = (slot, view) => link(slot, view, lastParameters.get(link(slot, view)));

export function mapLink(slot, { dimension, x, y, z }) {
  const at = { dimension, x: Math.floor(x), y: Math.floor(y), z: Math.floor(z) };
  return link(slot, 'map', at);
}

export const recordLink = (slot, { type, id }) => link(slot, 'records', { type, id });

/** An address that was typed by hand may hold a lone percent sign. */
function decoded(text) {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

export function currentAddress() {
  const [path, query] = location.hash.slice(2).split(/\?(.*)/s);
  const [slot, view] = path.split('/');
  return { slot: decoded(slot), view, parameters: Object.fromEntries(new URLSearchParams(query)) };
}

/** One view's part of the address. */
export class ViewAddress {
  #slot;
  #view;
  #hash = location.hash;
  #left = false;

  constructor(slot, view) {
    this.#slot = slot;
    this.#view = view;
    this.parameters = currentAddress().parameters;
    lastParameters.set(link(slot, view), this.parameters);
  }

  /** Changes some parameters. */
  set(changes) {
    this.#write(changes, 'replaceState');
  }

  /** As set, in a step that Back undoes. */
  step(changes) {
    this.#write(changes, 'pushState');
  }

  leave() {
    this.#left = true;
  }

  /** Work that ends after its view was left must not write over the next view's address. */
  #write(changes, how) {
    Object.assign(this.parameters, changes);
    const next = link(this.#slot, this.#view, this.parameters);
    if (this.#left || location.hash !== this.#hash || next === this.#hash) return;
    history[how](null, '', next);
    this.#hash = location.hash;
  }
}
