// The block that was clicked: its name, contents and history.

import { recordLink } from './address.js';
import { ask } from './api.js';
import { recordContents } from './contents.js';
import { button, empty, facts, field, fill, h, swatch } from './dom.js';
import { shortName, time } from './format.js';
import { panel } from './panel.js';

const SHOWN_EDITS = 200;

function editRow(map, edit, height) {
  const name = (block) => (block === null ? h('i', 'terrain') : h('span', { title: block }, shortName(block)));
  return h('li.edit',
    h('header', h('strong', edit.actor), h('small', time(edit.time))),
    h('div.row', height, h('p', name(edit.from), ' → ', name(edit.to)),
      button('Before', () => map.timeline.show(edit.revision - 1), '.small')));
}

function attached(map, record, isPast) {
  return [
    h('div.row.spread',
      h('h2', record.stacks ? 'Contents' : record.type, isPast && ' today'),
      h('a', { href: recordLink(map.slot, record) }, 'Earlier versions')),
    recordContents(record),
  ];
}

function details(map, { block, isPast }) {
  const source = block.edited ? 'An edit' : block.name ? 'Part of a stored chunk' : 'The game’s terrain, which is not saved';
  const [kind, ...properties] = (block.name ?? 'Nothing is stored here').split(/[[,](?=\w+=)|(?<==\w+)\]$/).filter(Boolean);
  const otherHeight = ({ y }) => button(`y ${y}`, () => map.inspect({ ...block.position, y }), '.small');
  return [
    h('h3.block-name', block.colour && swatch(block.colour), kind),
    h('p.faint', source, isPast && (block.exact ? ', at the time shown' : ' as it is today, which may have changed since'), '.'),
    facts([...properties.map((text) => text.split(/=(.*)/s)), ...Object.entries(block.layers)]),
    block.records.map((record) => attached(map, record, isPast)),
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

export function blockPanel(map, first) {
  const element = h('div');
  const height = h('input.short', { type: 'number', step: 1 });
  let at = null;
  height.onchange = () => Number.isInteger(height.valueAsNumber) && map.inspect({ ...at, y: height.valueAsNumber });

  async function load() {
    const asked = at;
    const { revision } = map.stage.settings;
    const block = await ask('block', { slot: map.slot, ...asked, revision });
    // Where nothing was seen, the server chooses the height.
    if (at === asked && at.y === undefined) {
      at = block.position;
      height.value = at.y;
      map.remember();
    }
    return { block, isPast: revision !== null };
  }
  const output = panel(load, (answer) => details(map, answer));

  function inspect(position) {
    const isSameColumn = position && position.x === at?.x && position.z === at?.z;
    at = position;
    map.stage.mark({ block: at });
    height.value = at?.y ?? '';
    if (isSameColumn) return;
    output.clear();
    fill(element, at
      ? [h('div.row.position', h('span', `x ${at.x}`), field('y', height), h('span', `z ${at.z}`)), output.element]
      : empty('Click a block', 'Its name, contents and history show here, also where a block is gone.'));
  }

  inspect(first);
  return { element, inspect, forget: () => inspect(null), position: () => at, refresh: () => at && output.refresh() };
}
