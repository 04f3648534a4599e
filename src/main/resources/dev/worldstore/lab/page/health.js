// The full check of a world.

import { ask } from './api.js';
import { button, card, h } from './dom.js';
import { panel } from './panel.js';

export function checkReport({ sound, summary, problems }) {
  return [
    h(sound ? 'p.notice.good' : 'p.notice.bad', summary),
    problems.length > 1 && h('ul.problems', problems.map((text) => h('li', text))),
  ];
}

export function healthCard(slot) {
  const result = panel(() => ask('verify', { slot }), checkReport);
  return card('Health',
    h('p.faint', 'Damage shows only where a row is read. A full check reads every row.'),
    result.element,
    button('Check everything', result.refresh));
}
