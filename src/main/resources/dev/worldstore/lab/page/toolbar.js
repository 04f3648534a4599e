// The controls above the map.

import { ask } from './api.js';
import { button, field, fill, form, h } from './dom.js';
import { HIGHEST, toBlock } from './viewport.js';

const DIMENSIONS = { '-1': 'nether', 0: 'overworld', 1: 'end' };

/** Reads “x z”, “x y z” or “x=1, z=2”; anything else is taken for a player's id. */
async function locate(map, text) {
  const words = text.split(/[\s,;/()]+|\b[xyz]+\s*[:=]?(?=\s*-?\d)/i).filter(Boolean);
  if ([2, 3].includes(words.length) && words.every((word) => Number.isFinite(Number(word)))) {
    const [x, y, z] = words.map(toBlock);
    const { dimension } = map.stage.view;
    return z === undefined ? { dimension, x, z: y } : { dimension, x, y, z };
  }
  const { items } = await ask('players', { slot: map.slot, search: text });
  const player = items.find(({ id }) => id === text) ?? items[0];
  if (player?.x == null) throw new Error(`“${text}” is no player here, and no “x z” or “x y z”.`);
  return { dimension: player.dimension, x: toBlock(player.x), z: toBlock(player.z) };
}

export function toolbar(map) {
  const { stage } = map;
  const change = (settings) => {
    Object.assign(stage.settings, settings);
    stage.refresh();
  };
  const target = h('input.search', { placeholder: 'Go to x z, or a player', ariaLabel: 'Go to', maxLength: 255 });
  const go = () => target.value.trim()
    && locate(map, target.value.trim()).then((at) => map.goTo(at), (error) => stage.say(error.message, 'bad'));
  const colouring = h('select', { onchange: () => change({ colouring: colouring.value }) },
    ['block', 'actor', 'age'].map((name) => h('option', name)));
  const maxY = h('input.short', { type: 'number', placeholder: 'sky', step: 1 });
  maxY.oninput = () => change({ maxY: maxY.value === '' ? HIGHEST : toBlock(maxY.valueAsNumber) });
  const dimension = h('select', { ariaLabel: 'Dimension', hidden: true, onchange: () => map.open(Number(dimension.value)) });
  const select = button('Select area', () => setSelecting(select.ariaPressed !== 'true'));
  select.title = 'Or hold Shift and drag';

  function setSelecting(on) {
    select.ariaPressed = String(on);
    stage.element.classList.toggle('selecting', on);
  }

  function showDimensions(ids) {
    const all = [...new Set([...ids, stage.view.dimension])];
    fill(dimension, all.map((id) => h('option', { value: id }, DIMENSIONS[id] ?? `dimension ${id}`)));
    Object.assign(dimension, { value: stage.view.dimension, hidden: all.length < 2 });
  }

  setSelecting(false);
  return {
    element: h('div.toolbar', form('', go, target), dimension, field('Colour by', colouring), field('Up to y', maxY), select),
    isSelecting: () => select.ariaPressed === 'true',
    setSelecting,
    showDimensions,
  };
}
