// Records by type.

import { link } from './address.js';
import { ask } from './api.js';
import { damagedNotice, glimpse } from './contents.js';
import { empty, fill, h } from './dom.js';
import { number, place, recordName, shortName } from './format.js';
import { pagedPanel, panel, searchBox } from './panel.js';
import { recordPanel } from './record.js';

function recordRow(slot, record, search) {
  const { type, id, kind, position } = record;
  const isAttached = id.startsWith('@');
  const name = kind ? shortName(kind) : type;
  return h('a.record', { href: link(slot, 'records', { type, search, id }), title: id },
    h('strong', isAttached ? recordName(record, name) : kind ? name : id),
    glimpse(record),
    position && !isAttached && h('small', place(position)));
}

function list(slot, type, address) {
  async function loadPage(after) {
    const { search } = address.parameters;
    return { ...await ask('records', { slot, type, search, after }), search };
  }
  const rows = pagedPanel(loadPage, (pages) => {
    const records = pages.flatMap((page) => page.items);
    const { search } = pages[0];
    return [damagedNotice(pages), records.length > 0
      ? records.map((record) => recordRow(slot, record, search))
      : empty('No record matches', search ? `None of this type contains “${search.trim()}”.` : 'There is none of this type.')];
  });
  return { ...rows, element: h('div.stack', searchBox('Search ids and contents', address, rows.restart), rows.element) };
}

function single(slot, type, { parameters: { id, search } }) {
  const record = recordPanel(slot, { type, id });
  return { ...record, element: h('div.stack', h('a', { href: link(slot, 'records', { type, search }) }, `← All of the type ${type}`), record.element) };
}

export function recordsView({ slot, address }) {
  const main = h('div');
  let chosen = address.parameters.type;
  let content = null;

  function open() {
    content = (address.parameters.id == null ? list : single)(slot, chosen, address);
    fill(main, content.element);
    content.refresh();
  }

  const types = panel(() => ask('types', { slot }), (all) => {
    chosen ??= all[0]?.type;
    if (chosen === undefined) fill(main, empty('No records', 'Players, entities and the contents of chests will be listed here.'));
    else if (!content) open();
    return h('nav.choices', { ariaLabel: 'Types' }, all.map(({ type, count }) =>
      h('a', { href: link(slot, 'records', { type }), ariaCurrent: type === chosen ? 'page' : null }, h('span', type), h('small', number(count)))));
  });

  function changed() {
    types.refresh();
    content?.refresh();
  }

  changed();
  return { element: h('div.page', h('div.split', types.element, main)), changed };
}
