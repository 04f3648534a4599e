// Players, with their vitals and inventories.

import { link, mapLink, recordLink } from './address.js';
import { ask } from './api.js';
import { damagedNotice, inventory } from './contents.js';
import { bar, empty, fold, h, swatch } from './dom.js';
import { indented, place } from './format.js';
import { pagedPanel, searchBox } from './panel.js';

const USUAL_MAXIMUM = 20;

function vital(player, name) {
  const value = player[name];
  return typeof value === 'number' && h('div.vital',
    h('span', `${name} ${Math.round(value * 10) / 10}`), bar(value / USUAL_MAXIMUM, `.${name}`));
}

function playerCard(slot, player) {
  const { id, name, fields } = player;
  return h('section.card.player',
    h('header',
      h('h3', swatch(player.colour), name ?? id),
      player.x != null && h('a', { href: mapLink(slot, player), title: 'Show on the map' }, place(player))),
    name != null && h('p.hint', id),
    h('div.vitals', ['health', 'hunger', 'oxygen'].map((each) => vital(player, each))),
    player.items.length === 0 ? h('p.faint', 'Carries nothing.') : inventory(player.items, player.hotbarSlot),
    typeof fields === 'string' && fields !== '{}' && fold(id, '', 'The game’s own fields', h('pre', indented(fields))),
    h('footer.row',
      h('a', { href: recordLink(slot, { type: 'player', id }) }, 'Earlier inventories'),
      h('a', { href: link(slot, 'items', { actor: id }) }, 'Items moved')));
}

export function playersView({ slot, address }) {
  async function loadPage(after) {
    const { search } = address.parameters;
    return { ...await ask('players', { slot, search, after }), search };
  }
  const list = pagedPanel(loadPage, (pages) => {
    const players = pages.flatMap((page) => page.items);
    const { search } = pages[0];
    const none = search
      ? empty('No player matches', `No id or name contains “${search.trim()}”.`)
      : empty('No players', 'This world has no records of the type “player”.');
    return [damagedNotice(pages), players.length > 0 ? h('div.cards', players.map((player) => playerCard(slot, player))) : none];
  });
  list.refresh();
  return { element: h('div.page', searchBox('Find a player', address, list.restart), list.element), changed: list.refresh };
}
