// “Go to”: a place, a player or an actor.

import { ask } from './api.js';
import { form, h } from './dom.js';
import { listed, place, time } from './format.js';
import { toBlock } from './viewport.js';

/** Reads “x z”, “x y z” or “x=1, z=2”. */
function coordinates(text, dimension) {
  const words = text.replaceAll('−', '-').split(/[\s,;/()]+|\b[xyz]+\s*[:=]?(?=\s*-?\d)/i).filter(Boolean);
  if (![2, 3].includes(words.length) || !words.every((word) => Number.isFinite(Number(word)))) return null;
  const [x, y, z] = words.map(toBlock);
  return z === undefined ? { dimension, x, z: y } : { dimension, x, y, z };
}

async function go(map, text) {
  const at = coordinates(text, map.stage.view.dimension);
  if (at) return map.goTo(at);
  const found = await ask('whereabouts', { slot: map.slot, name: text });
  map.goTo({ ...found.place, y: undefined });
  map.tell([
    found.lastEdit
      ? `The last edit by ${found.name} was at ${place(found.place)}, on ${time(found.lastEdit)}.`
      : `The player ${found.name} is at ${place(found.place)}.`,
    found.others.length > 0 && ` “${text}” also matches ${listed(found.others)}.`,
  ], '.plain');
}

export function goToForm(map) {
  const target = h('input.search', { placeholder: 'Go to x z, or a name', ariaLabel: 'Go to', maxLength: 255 });
  return form('', () => {
    map.tell(null);
    const text = target.value.trim();
    if (text) go(map, text).catch((error) => map.tell(error.message, '.bad'));
  }, target);
}
