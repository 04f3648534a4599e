// A world's save points.

import { link } from './address.js';
import { ask } from './api.js';
import { age, command, empty, facts, fold, h } from './dom.js';
import { number, size, time } from './format.js';
import { panel } from './panel.js';
import { thumbnail } from './thumbnail.js';

function pointCard(slot, point) {
  const { name, revision } = point;
  return h('section.card.point',
    thumbnail(point.thumbnail, name),
    h('header', h('h3', name), h('small', age(point.time))),
    facts([
      ['Saved', time(point.time)],
      ['Revision', number(revision)],
      ['Old values kept', size(point.pinnedBytes)],
      ['Since then', point.present ? 'Nothing differs' : 'The world has changed'],
    ]),
    point.onMap && h('p', h('a', { href: link(slot, 'map', { revision }) }, 'See the map as it was')),
    fold(name, '', 'Return to it', h('p.hint', 'Stop the game and run this. Every point stays valid.'), command(point.command)));
}

export function pointsView({ slot }) {
  const list = panel(() => ask('points', { slot }), (answer) => {
    if (answer.points.length > 0) return h('div.cards', answer.points.map((point) => pointCard(slot, point)));
    const none = empty('No save points', 'A save point is a named moment that a world can return to. A game saves one with savePoints().save(name), or you can:');
    none.append(command(answer.command));
    return none;
  });
  list.refresh();
  return { element: h('div.page', list.element), changed: list.refresh };
}
