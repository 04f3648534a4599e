// Players, with their vitals and inventories.

import { mapLink } from './address.js';
import { ask, oneAtATime } from './api.js';
import { bar, empty, h, swatch } from './dom.js';
import { indented, place, shortName } from './format.js';
import { pagedList } from './paged.js';

const USUAL_MAXIMUM = 20;

function vital(player, name) {
  const value = player[name];
  return typeof value === 'number' && h('div.vital',
    h('span', `${name} ${Math.round(value * 10) / 10}`), bar(value / USUAL_MAXIMUM, `.${name}`));
}

function stack(item, inHand) {
  const title = `${item.item}, slot ${item.slot}${inHand ? ', in hand' : ''}${item.data ? `\n${item.data}` : ''}`;
  return h(inHand ? 'li.held' : 'li', { title },
    swatch(item.colour), h('span', shortName(String(item.item))), h('b', item.count));
}

function playerCard(slot, player) {
  return h('section.card.player',
    h('header',
      h('h3', swatch(player.colour), player.id),
      player.x != null && h('a', { href: mapLink(slot, player), title: 'Show on the map' }, place(player))),
    h('div.vitals', ['health', 'hunger', 'oxygen'].map((name) => vital(player, name))),
    player.items.length === 0
      ? h('p.faint', 'Carries nothing.')
      : h('ul.inventory', player.items.map((item) => stack(item, item.slot === player.hotbarSlot))),
    typeof player.fields === 'string' && player.fields !== '{}'
      && h('details', h('summary', 'The game’s own fields'), h('pre', indented(player.fields))));
}

export function playersView({ slot }) {
  const { search, list, reload } = pagedList({
    placeholder: 'Find a player',
    classes: '.cards',
    fetchPage: (page) => ask('players', { slot, ...page }),
    draw: (player) => playerCard(slot, player),
    none: (text) => (text
      ? empty('No player matches', `No id contains “${text}”.`)
      : empty('No players', 'This world has no records of the type “player”.')),
  });
  const refresh = oneAtATime(reload);
  const isInUse = () => list.querySelector('details[open], .more .cards, .card:hover');
  return { element: h('div.page', search, list), changed: () => isInUse() || refresh() };
}
