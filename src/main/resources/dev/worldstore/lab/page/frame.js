// What surrounds a view: the list of worlds, the world's name, the tabs, and the warnings.

import { lastLink, link } from './address.js';
import { command, fill, h } from './dom.js';
import { ago, number, size } from './format.js';

export const STATES = {
  damaged: 'Damaged',
  needs_upgrade: 'Needs an upgrade',
  unsupported: 'Unknown format',
  unreadable: 'Cannot be read',
  linked: 'Not opened',
  misnamed: 'Rename its folder',
  missing: 'This world is gone',
};

const part = (id) => document.getElementById(id);

const nameOf = (entry) => entry.info?.name ?? entry.id;

/** A world may open, and yet be known to be damaged. */
const troubleOf = ({ info, state, problem }) => (info ? problem && STATES.damaged : STATES[state]);

/** What is replaced under the pointer loses its click, so a part that looks the same stays. */
function update(id, ...children) {
  const next = h('div', children);
  if (next.innerHTML !== part(id).innerHTML) fill(part(id), [...next.childNodes]);
}

export function drawSlots({ slots, more, folder }, current, view) {
  const links = slots.map((entry) =>
    h('a', { href: lastLink(entry.id, view), ariaCurrent: entry.id === current ? 'page' : null },
      h('strong', nameOf(entry)),
      nameOf(entry) !== entry.id && h('small', entry.id),
      troubleOf(entry) ? h('small.bad', troubleOf(entry)) : h('small', `${size(entry.info.bytes)} · ${ago(entry.info.lastSaved)}`)));
  update('slots', links, more && h('p.hint', 'Only the first 1,000 worlds are listed.'));
  update('chooser', slots.map((entry) =>
    h('option', { value: entry.id, defaultSelected: entry.id === current }, entry.id, troubleOf(entry) && ` (${troubleOf(entry)})`)));
  Object.assign(part('chooser'), {
    hidden: slots.length === 0,
    onchange: (event) => (location.hash = lastLink(event.target.value, view)),
  });
  update('folder', folder);
}

/** `tabs` are [view, label] pairs. */
export function drawTabs(slot, tabs, current) {
  fill(part('tabs'), tabs.map(([view, label]) =>
    h('a', view === current ? { href: link(slot, view), ariaCurrent: 'page' } : { href: lastLink(slot, view) }, label)));
}

export function drawWorld(entry, isLive) {
  update('name', entry && nameOf(entry));
  document.title = entry ? `${nameOf(entry)} · worldstore lab` : 'worldstore lab';
  update('pulse', isLive && h('span.live', 'live'), entry?.info && `revision ${number(entry.info.revision)}`);
  update('damage', entry?.info && entry.problem !== '' && [
    h('p', h('strong', 'This world is damaged. '), entry.problem),
    h('p', 'To mend it from its backups, stop the game and run:'),
    command(entry.repair),
  ]);
}

export const drawBanner = (message) => update('banner', message);

export const drawView = (element) => fill(part('view'), element).scrollTo(0, 0);
