// Records by type.

import { link, mapLink } from './address.js';
import { ask } from './api.js';
import { empty, facts, h, loading } from './dom.js';
import { indented, number, place } from './format.js';
import { pagedList } from './paged.js';

/** Returns the runs of readable text in opaque bytes, such as the names in a chest's NBT. */
function wordsIn(hex) {
  const text = hex.replace(/../g, (pair) => String.fromCharCode(parseInt(pair, 16)));
  return text.match(/\w[ -~]{2,}/g)?.join(' · ') ?? '';
}

export function recordValue({ value, json, cut }) {
  const words = !json && wordsIn(value);
  return [
    words && h('pre', words),
    h('pre', json ? indented(value) : value.replace(/.{8}/g, '$& ')),
    !json && h('p.hint', `Opaque bytes: ${words ? 'the text in them, then ' : ''}hex.`),
    cut && h('p.hint', 'Cut short here. “worldstore sql” gives the whole value.'),
  ];
}

function recordRow(slot, record) {
  const { id, position, value, version, parent } = record;
  const row = h('details.record', h('summary',
    h('strong', id),
    h('code', ((!record.json && wordsIn(value)) || value).slice(0, 200)),
    position && h('a', { href: mapLink(slot, position), title: 'Show on the map' }, place(position))));
  const expand = () => row.append(h('div', facts([['Version', version], ['Parent', parent]]), recordValue(record)));
  row.addEventListener('toggle', expand, { once: true });
  return row;
}

async function browser(slot, asked) {
  const types = await ask('types', { slot });
  if (types.length === 0) {
    return empty('No records', 'Players, entities and the contents of chests will be listed here.');
  }
  const chosen = types.find(({ type }) => type === asked)?.type ?? types[0].type;
  const { search, list } = pagedList({
    placeholder: 'Search ids and contents',
    classes: '.rows',
    fetchPage: (page) => ask('records', { slot, type: chosen, ...page }),
    draw: (record) => recordRow(slot, record),
    none: (text) => empty('No record matches', `None of this type contains “${text}”.`),
  });
  const links = types.map(({ type, count }) =>
    h('a', { href: link(slot, 'records', { type }), ariaCurrent: type === chosen ? 'page' : null },
      h('span', type), h('small', number(count))));
  return h('div.split', h('nav.choices', { ariaLabel: 'Types' }, links), h('div', search, list));
}

export function recordsView({ slot, parameters }) {
  return { element: h('div.page', loading(() => browser(slot, parameters.type))) };
}
