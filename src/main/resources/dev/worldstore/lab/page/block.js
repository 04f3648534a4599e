// The block that was clicked: its name, data and history.

import { ask } from './api.js';
import { button, empty, facts, field, h, loadInto, swatch } from './dom.js';
import { shortName, time } from './format.js';
import { recordValue } from './records.js';

const SHOWN_EDITS = 200;

function editRow(map, edit, height) {
  const name = (block) => (block === null ? h('i', 'terrain') : h('span', { title: block }, shortName(block)));
  return h('li.edit',
    h('header', h('strong', edit.actor), h('small', time(edit.time))),
    h('div.row', height, h('p', name(edit.from), ' → ', name(edit.to)),
      button('Before', () => map.timeline.show(edit.revision - 1), '.small')));
}

async function details(map, at, inspect) {
  const { revision } = map.stage.settings;
  const block = await ask('block', { slot: map.slot, ...at, revision });
  const { x, y, z } = block.position;
  const height = h('input.short', { type: 'number', value: y, step: 1 });
  height.onchange = () => Number.isInteger(height.valueAsNumber) && inspect({ ...at, y: height.valueAsNumber });
  const source = block.edited ? 'An edit' : block.name ? 'Part of a stored chunk' : 'The game’s terrain, which is not saved';
  const [kind, ...properties] = (block.name ?? 'Nothing is stored here').split(/[[,](?=\w+=)|(?<==\w+)\]$/).filter(Boolean);
  const otherHeight = (edit) => button(`y ${edit.y}`, () => inspect({ ...at, y: edit.y }), '.small');
  return [
    h('h3.block-name', block.colour && swatch(block.colour), kind),
    h('div.row', h('span', `x ${x}`), field('y', height), h('span', `z ${z}`)),
    h('p.faint', source, revision !== null && (block.exact ? ', at the time shown' : ' as it is today, which may have changed since'), '.'),
    facts([...properties.map((text) => text.split(/=(.*)/s)), ...Object.entries(block.layers)]),
    block.records.map((record) => [h('h2', `${record.type} ${revision === null ? '' : '(today)'}`), recordValue(record)]),
    h('h2', 'History'),
    block.history.length === 0
      ? h('p.faint', block.complete ? 'Nobody has changed this block.' : 'No change to this block is on record.')
      : h('ul.edits', block.history.map((edit) => editRow(map, edit))),
    block.history.length === SHOWN_EDITS && h('p.hint', 'These are the newest. “worldstore history” lists all.'),
    block.column.length > 0 && [
      h('h2', 'Above and below'),
      h('ul.edits', block.column.map((edit) => editRow(map, edit, otherHeight(edit)))),
    ],
  ];
}

export function blockPanel(map) {
  const element = h('div', empty('Click a block', 'Its name, data and history show here, also where a block is gone.'));
  let current = null;
  function inspect(at) {
    current = at;
    map.stage.mark({ block: at });
    loadInto(element, () => details(map, at, inspect));
  }
  const refresh = () => current && inspect(current);
  return { element, inspect, refresh, changed: () => element.matches(':hover, :focus-within') || refresh() };
}
