// Where a dimension has been built on.

import { ask } from './api.js';
import { button, empty, h } from './dom.js';
import { count, number } from './format.js';
import { panel } from './panel.js';
import { middle } from './viewport.js';

function around(boxes) {
  const box = { ...boxes[0] };
  for (const axis of 'XZ') {
    box[`min${axis}`] = Math.min(...boxes.map((each) => each[`min${axis}`]));
    box[`max${axis}`] = Math.max(...boxes.map((each) => each[`max${axis}`]));
  }
  return box;
}

function places(map, { sites, count: total }) {
  if (total === 0) return empty('Nothing is stored', 'This dimension has no edits and no stored chunks.');
  const row = ({ box, chunks }) =>
    button([h('span', `x ${middle(box).x}, z ${middle(box).z}`), h('small', count(chunks, 'chunk'))], () => map.fit(box));
  return [
    h('div.row.spread',
      h('h2', total > sites.length ? `The largest ${sites.length} of ${number(total)}` : count(total, 'place')),
      button('Show all', () => map.fit(around(sites.map(({ box }) => box))), '.small')),
    h('div.choices', sites.map(row)),
  ];
}

export function placesPanel(map) {
  return panel(() => ask('places', { slot: map.slot, dimension: map.stage.view.dimension }), (answer) => places(map, answer));
}
