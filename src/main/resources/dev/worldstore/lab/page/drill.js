// The recovery drill: damage a copy of the world, repair it, and compare.

import { ask } from './api.js';
import { card, form, h, table } from './dom.js';
import { number } from './format.js';
import { panel } from './panel.js';

const DAMAGES = [
  ['flip', 'Flip bytes', 'Changes 16 bytes at random places, as a failing disk does.'],
  ['truncate', 'Truncate', 'Cuts off the second half, as a copy that was cut short does.'],
  ['header', 'Zero the header', 'Wipes the first 100 bytes, so that SQLite no longer knows the file.'],
];
const SOURCES = [
  ['own', 'The world’s own backups', 'Shows what you would get back if it happened now.'],
  ['fresh', 'A fresh backup', 'Backs up the copy first. Shows the best case.'],
];
const VERDICTS = {
  harmless: ['.good', 'The damage hit only unused space. Run the drill again for other places.'],
  recovered: ['.good', 'Everything came back. The content hash is the same as before.'],
  historyLost: ['', 'Every block and record came back, but not all of their history. A newer backup would have saved it.'],
  partial: ['', 'The world came back, but without its latest changes. A newer backup would have saved them.'],
  lost: ['.bad', 'The world could not be recovered.'],
};

function options(name, choices, parameters) {
  const chosen = Math.max(0, choices.findIndex(([value]) => value === parameters[name]));
  return h('div.options', choices.map(([value, label, text], i) => h('label',
    h('input', { type: 'radio', name, value, checked: i === chosen }), h('strong', label), h('span', text))));
}

function comparison(before, after) {
  const rows = [
    ['Revision', 'revision'], ['Edited blocks', 'edits'], ['Stored chunks', 'storedChunks'],
    ['Records', 'records'], ['Operations', 'operations'], ['Content hash', 'contentHash'],
    ['History after revision', 'historyAfter'],
  ];
  return table(['', 'Before', 'Recovered', ''], rows.map(([label, key]) => [
    label,
    h('td.any', number(before[key])),
    h('td.any', number(after[key])),
    before[key] === after[key] ? h('td.good', 'same') : h('td.bad', 'differs'),
  ]));
}

function outcome({ verdict, steps, before, after }) {
  const [tone, sentence] = VERDICTS[verdict];
  const step = ({ title, text, millis }) => h('li', h('strong', title), h('small', `${number(millis)} ms`), h('p', text));
  return [
    h(`p.notice.verdict${tone}`, sentence),
    h('div.columns',
      card('What happened', h('ol.steps', steps.map(step))),
      after && card('What came back', comparison(before, after))),
  ];
}

export function drillView({ slot, address }) {
  const chosen = () => Object.fromEntries(new FormData(settings));
  const output = panel(() => ask('drill', { slot, ...chosen() }), outcome);
  const start = h('button.primary', 'Run the drill');
  async function run() {
    start.disabled = true;
    await output.refresh();
    start.disabled = false;
  }
  const settings = form('.card', run,
    h('h2', 'Damage a copy'), options('damage', DAMAGES, address.parameters),
    h('h2', 'Recover it from'), options('source', SOURCES, address.parameters),
    h('div.row', start, h('span.hint', 'It works in a temporary folder. The real world is never written.')));
  settings.onchange = () => address.set(chosen());
  return { element: h('div.page', settings, output.element) };
}
