// What a record holds: its items, and its value as it is stored.

import { recordLink } from './address.js';
import { fold, h, swatch } from './dom.js';
import { amount, indented, recordName } from './format.js';

const PREVIEWED_ITEMS = 6;

export const recordAnchor = (slot, key) => h('a', { href: recordLink(slot, key) }, recordName(key));

export function itemLabel({ item, count, colour }) {
  return h('span.item', { title: item }, colour && swatch(colour), h('span', amount(item, count)));
}

/** Lists stacks. The one in `heldSlot` is marked as being in the hand. */
export function inventory(stacks, heldSlot) {
  function stack(each) {
    const isHeld = heldSlot != null && each.slot === String(heldSlot);
    const place = /^-?\d+$/.test(each.slot) ? `slot ${each.slot}` : each.slot;
    return h(isHeld ? 'li.held' : 'li', itemLabel(each),
      place && h('small', place, isHeld && ', in hand'),
      each.data && h('code', { title: each.data }, each.data));
  }
  return h('ul.inventory', stacks.map(stack));
}

/** Returns the runs of readable text in opaque bytes. */
function wordsIn(hex) {
  const text = hex.replace(/../g, (pair) => String.fromCharCode(parseInt(pair, 16)));
  return text.match(/\w[ -~]{2,}/g)?.join(' · ') ?? '';
}

function storedValue({ value, json, cut }) {
  const words = !json && wordsIn(value);
  return [
    words && h('pre', words),
    h('pre', json ? indented(value) : value.replace(/.{8}/g, '$& ')),
    !json && h('p.hint', `Opaque bytes, which only the game can read: ${words ? 'the text in them, then ' : ''}hex.`),
    cut && h('p.hint', 'Cut short here. “worldstore record” gives the whole value.'),
  ];
}

/** Shows a container by its items, with its stored value folded away, and any other by its value. */
export function recordContents(record, key = '') {
  const { stacks, lootTable } = record;
  if (!stacks && !lootTable) return h('div.contents', storedValue(record));
  return h('div.contents',
    lootTable && h('p.notice', `Unopened loot: the game fills it from ${lootTable} when a player first opens it.`),
    stacks?.length > 0 ? inventory(stacks) : !lootTable && h('p.faint', 'It holds no items.'),
    fold(`${key}value ${record.type} ${record.id}`, '', 'All its data', storedValue(record)));
}

/** Says in one line what a record holds. */
export function glimpse({ id, kind, stacks, lootTable, json, value }) {
  if (lootTable) return h('span.glimpse', `Unopened loot: ${lootTable}`);
  // An imported entity is told from its like by its id, and a block entity by its tags.
  if (!stacks && kind) return h('code.glimpse', id.startsWith('@') ? value.replace(/^.*?"nbt":|\}$/gs, '').slice(0, 200) : id);
  if (!stacks) return h('code.glimpse', ((!json && wordsIn(value)) || value).slice(0, 200));
  const totals = new Map();
  stacks.forEach(({ item, count }) => totals.set(item, (totals.get(item) ?? 0) + count));
  const named = [...totals].slice(0, PREVIEWED_ITEMS).map(([item, count]) => amount(item, count));
  if (totals.size > PREVIEWED_ITEMS) named.push(`and ${totals.size - PREVIEWED_ITEMS} more`);
  return h('span.glimpse', named.length > 0 ? named.map((text, i) => [i > 0 && ', ', h('span', text)]) : 'No items');
}

export function damagedNotice(pages) {
  const ids = pages.flatMap((page) => page.damaged);
  return ids.length > 0 && h('p.notice.bad', `Damaged, and left out: ${ids.join(', ')}`);
}
