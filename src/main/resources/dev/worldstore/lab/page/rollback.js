// The map's panel that chooses edits, and shows on the map what rolling them back would do.

import { ask } from './api.js';
import { button, checkbox, empty, field, fill, form, h } from './dom.js';
import { outcome } from './outcome.js';
import { panel } from './panel.js';
import { LOWEST } from './viewport.js';

const HINTS = { actor: 'anyone', since: '2h, or 2024-05-01 18:30', until: 'now' };

function area(box) {
  const range = (axis) => `${axis.toLowerCase()} ${box[`min${axis}`]} to ${box[`max${axis}`]}`;
  return box ? [range('X'), box.minY !== LOWEST && range('Y'), range('Z')].filter(Boolean).join(', ') : 'The whole world';
}

export function rollbackPanel(map, first) {
  const element = h('div');
  let filter;
  let marks = null;

  async function load() {
    const asked = filter;
    marks = null;
    try {
      const { marks: found, ...preview } = await ask('rollback', { slot: map.slot, ...asked });
      if (asked === filter && preview.restored > 0) marks = found;
      return { preview, asked };
    } finally {
      mark();
    }
  }
  const output = panel(load, ({ preview, asked }) => outcome(map.slot, preview, asked));

  const isChosen = () => Boolean(filter.box) || filter.actor != null;

  const mark = () => map.stage.mark({ selection: filter.box, marks: map.tab === 'rollback' && marks });

  function preview(next, how = 'set') {
    choose(next);
    map.remember(how);
    if (isChosen()) output.refresh();
  }

  function controls() {
    // An input drops line breaks and cannot tell “no name” from “anyone”, so only edits are taken.
    const typed = {};
    const input = (name) => h('input', {
      value: filter[name] ?? '',
      placeholder: HINTS[name],
      maxLength: 255,
      oninput: (event) => (typed[name] = event.target.value.trim() || null),
    });
    const option = (name, label) => checkbox(label, Boolean(filter[name]), (on) => preview({ ...filter, ...typed, [name]: on }));
    const { actor, items, force } = filter;
    const isPart = actor != null && (filter.box || filter.since || filter.until);
    return form('.filter', () => preview({ ...filter, ...typed }),
      h('p.faint', area(filter.box)),
      field('Actor', input('actor')), field('Since', input('since')), field('Until', input('until')),
      option('items', 'Also return the items that were moved'),
      option('force', 'Also undo later edits in the way'),
      h('div.row', h('button.primary', 'Preview'), button('Clear', () => preview({}))),
      isPart && button(`Preview all edits by ${actor}`, () => preview({ actor, items, force }, 'step'), '.wraps'));
  }

  function choose(next) {
    filter = next;
    marks = null;
    mark();
    output.clear();
    fill(element, isChosen()
      ? [controls(), output.element]
      : empty('Select an area', 'Shift-drag on the map, or pick a visit under “Activity”. The lab only shows what would happen.'));
  }

  choose(first);
  return { element, choose, mark, filter: () => filter, refresh: () => isChosen() && output.refresh() };
}
