// The map's state as parameters of the address, and back. What cannot be read is passed over.

import { HIGHEST, toBlock } from './viewport.js';

export const COLOURINGS = ['block', 'actor', 'age'];

const CORNERS = ['minX', 'minY', 'minZ', 'maxX', 'maxY', 'maxZ'];

const whole = (text) => (Number.isFinite(parseFloat(text)) ? toBlock(parseFloat(text)) : undefined);

/** Reads some whole numbers and then a dimension, which is 0 if it is left out. */
function readNumbers(text, names) {
  const numbers = (text ?? '').split(',').map(whole);
  const named = Object.fromEntries(names.map((name, i) => [name, numbers[i]]));
  return { ...named, dimension: numbers[names.length] ?? 0 };
}

const writeNumbers = (value, names) => value && [...names.map((name) => value[name]), value.dimension || []].flat().join(',');

const ifItHas = (value, names) => (names.every((name) => value[name] !== undefined) ? value : null);

export function readMapAddress(given) {
  const at = { dimension: whole(given.dimension) ?? 0, x: whole(given.x), y: whole(given.y), z: whole(given.z) };
  // A link to one block names it by x, y and z alone.
  const linked = ifItHas(at, ['x', 'y', 'z']);
  const filter = {
    box: ifItHas(readNumbers(given.box, CORNERS), CORNERS),
    actor: given.actor,
    since: given.since,
    until: given.until,
    items: given.items === 'true',
    force: given.force === 'true',
  };
  return {
    place: ifItHas({ ...at, scale: given.scale > 0 ? Number(given.scale) : undefined }, ['x', 'z']),
    settings: { colouring: COLOURINGS.find((name) => name === given.colour) ?? 'block', maxY: whole(given.top) ?? HIGHEST },
    tab: given.panel ?? (linked && 'block'),
    block: linked ?? ifItHas(readNumbers(given.block, ['x', 'y', 'z']), ['x', 'z']),
    visit: given.visit,
    filter,
  };
}

export function writeMapAddress({ stage, timeline, tab, panels }) {
  const { view, settings } = stage;
  const { box, actor, since, until, items, force } = panels.rollback.filter();
  return {
    dimension: view.dimension,
    x: Math.floor(view.x),
    y: null,
    z: Math.floor(view.z),
    scale: Number(view.scale.toPrecision(3)),
    colour: settings.colouring !== 'block' && settings.colouring,
    top: settings.maxY !== HIGHEST && settings.maxY,
    ...timeline.parameters(),
    panel: tab !== 'activity' && tab,
    block: writeNumbers(panels.block.position(), ['x', 'y', 'z']),
    visit: panels.activity.unfolded(),
    box: writeNumbers(box, CORNERS),
    actor, since, until, items, force,
  };
}
