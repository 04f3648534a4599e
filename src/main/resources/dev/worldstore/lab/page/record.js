// One record: what it holds now, and what each earlier version changed.

import { mapLink } from './address.js';
import { ask } from './api.js';
import { recordContents } from './contents.js';
import { card, command, facts, fold, h, swatch } from './dom.js';
import { count, number, place, recordName, shortName, time } from './format.js';
import { pagedPanel } from './panel.js';

function delta({ item, count: n, colour }) {
  return h(`span.delta.${n > 0 ? 'good' : 'bad'}`, { title: item }, swatch(colour), `${n > 0 ? '+' : '−'}${number(Math.abs(n))} ${shortName(item)}`);
}

function difference({ path, from, to }) {
  return h('li', h('code', path || 'the value', ': ', h('del', from ?? '(none)'), ' → ', h('ins', to ?? '(none)')));
}

function remark({ record, first, items, restacked, fields }) {
  if (!record) return 'Removed';
  if (first) return 'First version';
  if (items.length > 0) return null;
  return restacked ? 'The same items, in other slots or with other data' : fields.length === 0 && 'No field differs';
}

function versionRow(version) {
  const { revision, actor, record, items, fields, moreFields } = version;
  return h('li.version',
    h('header', h('strong', actor), h('small', `${time(version.time)} · revision ${number(revision)}`)),
    h('div.row', remark(version) && h('span.faint', remark(version)), items.map(delta)),
    fields.length > 0 && h('ul.differences', fields.map(difference), moreFields > 0 && h('li.hint', `and ${count(moreFields, 'more field')}`)),
    record && fold(`version ${revision}`, '', 'See this version, or put it back',
      recordContents(record, revision),
      h('p.hint', 'To put it back, stop the game and run this. No other record changes, so it can make items.'),
      command(version.command)));
}

function present(slot, key, now) {
  const title = h('h3', recordName(key, now?.kind ? shortName(now.kind) : key.type));
  if (!now) return h('section.card', title, h('p.faint', 'There is no such record now.'));
  return h('section.card', title,
    facts([
      ['Position', now.position && h('a', { href: mapLink(slot, now.position), title: 'Show on the map' }, place(now.position))],
      ['Parent', now.parent],
      ['Type', `${now.type}, version ${now.version}`],
    ]),
    recordContents(now));
}

export function recordPanel(slot, key) {
  function draw(pages) {
    const versions = pages.flatMap((page) => page.versions);
    return h('div.stack', present(slot, key, pages[0].now), card('History', versions.length > 0
      ? h('ul.versions', versions.map(versionRow))
      : h('p.faint', 'History has no version of it. It keeps those of players, and of the types that a game declares with withStacks or withVersions.')));
  }
  return pagedPanel((revision) => ask('record', { slot, ...key, revision }), draw, 'Show older');
}
