// Who moved which items, and what rolling those moves back would do.

import { link } from './address.js';
import { ask } from './api.js';
import { itemLabel, recordAnchor } from './contents.js';
import { age, button, card, checkbox, empty, field, form, h, swatch, table } from './dom.js';
import { amount, listed, number, time } from './format.js';
import { outcome } from './outcome.js';
import { pagedPanel, panel } from './panel.js';

const FIELDS = [['actor', 'Actor', 'anyone'], ['item', 'Item', 'any'], ['since', 'Since', '2h, or a date'], ['until', 'Until', 'now']];

/** The preview has no end in time, so that it also takes back what the taker has handed on. */
function taker(slot, { actor, colour, items, owners, since, until }) {
  const taken = listed(items.map(({ name, count }) => amount(name, count)));
  return h('section.taker',
    h('header', h('strong', swatch(colour), actor), h('small', age(until))),
    h('p.bad', `took ${taken} from containers placed by ${listed(owners.map(({ name }) => name))}`),
    h('div.row',
      h('a.button.small', { href: link(slot, 'items', { actor }) }, 'Show their moves'),
      h('a.button.small.primary', { href: link(slot, 'items', { actor, since, preview: true }) }, 'Preview rollback')));
}

function moveRow(slot, { transfer, colour, takenFrom }) {
  const { actor, from, to } = transfer;
  return [
    h('td.number', { title: `revision ${number(transfer.revision)}` }, time(transfer.time)),
    h('td.any', h('a', { href: link(slot, 'items', { actor }) }, actor)),
    itemLabel({ ...transfer, colour }),
    h('td.any', h('span', from ? recordAnchor(slot, from) : h('i.faint', 'mined or made'), takenFrom != null && h('span.bad', `, placed by ${takenFrom}`))),
    h('td.any', to ? recordAnchor(slot, to) : h('i.faint', 'used up or dropped')),
  ];
}

function moves(slot, pages) {
  const [{ takers, holders }] = pages;
  const { next, complete } = pages.at(-1);
  const rows = pages.flatMap((page) => page.rows);
  const none = next === null
    ? empty('No moves match', 'History has the items of players, and of the types that a game declares with withStacks.')
    : h('p.faint', 'None among the newest 50,000 moves.');
  return h('div.stack',
    takers.length > 0 && card('Took the most from others', h('div.cards', takers.map((each) => taker(slot, each)))),
    holders.length > 0 && card('Who holds the most of it now', h('ul.holders', holders.map((held) => h('li', recordAnchor(slot, held.key), itemLabel(held))))),
    card('Moves, newest first',
      rows.length > 0 ? table(['When', 'Actor', 'Items', 'From', 'To'], rows.map((row) => moveRow(slot, row)), '.stacks.moves') : none,
      !complete && next === null && h('p.hint', 'History does not go back to this world’s beginning.')));
}

export function itemsView({ slot, address }) {
  const given = address.parameters;
  const chosen = () => ({ actor: given.actor, since: given.since, until: given.until });
  const isOn = (name) => String(given[name]) === 'true';
  const list = pagedPanel(
    (revision) => ask('moves', { slot, ...chosen(), item: given.item, everyday: isOn('everyday'), revision }),
    (pages) => moves(slot, pages),
    'Show older');
  const rollback = panel(
    async () => ({ ...await ask('rollback', { slot, ...chosen(), items: true }), marks: null }),
    (preview) => outcome(slot, preview, chosen()));
  const previewCard = card('Rollback with items',
    h('p.hint', 'It undoes all that this actor did in this time: every kind of item, and the blocks too.'), rollback.element);

  function changed() {
    list.refresh();
    previewCard.hidden = !isOn('preview');
    if (isOn('preview')) rollback.refresh();
  }

  const typed = {};
  function apply(changes) {
    address.step({ ...typed, ...changes });
    rollback.clear();
    list.rewind();
    changed();
  }

  const input = ([name, label, placeholder]) => field(label, h('input', {
    value: given[name] ?? '',
    placeholder,
    maxLength: 255,
    oninput: (event) => (typed[name] = event.target.value.trim() || null),
  }));
  const filters = form('.card', () => apply({ preview: null }),
    h('div.fields', FIELDS.map(input)),
    h('div.row',
      h('button.primary', 'Show moves'),
      button('Preview their rollback', () => apply({ preview: true })),
      checkbox('Also what players mined, made or used up', isOn('everyday'), (everyday) => apply({ everyday }))));
  changed();
  return { element: h('div.page', filters, previewCard, list.element), changed };
}
