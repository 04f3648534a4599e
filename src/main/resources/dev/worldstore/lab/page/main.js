// The frame: the list of worlds, the tabs, and the watch on the world that is shown.
// A view takes { slot, entry, parameters } and returns { element, changed?, leave? }.

import { currentAddress, link } from './address.js';
import { ask } from './api.js';
import { command, empty, fill, h, problem } from './dom.js';
import { drillView } from './drill.js';
import { ago, number, size } from './format.js';
import { mapView } from './map.js';
import { overviewView, STATES } from './overview.js';
import { playersView } from './players.js';
import { recordsView } from './records.js';
import { sqlView } from './sql.js';

const VIEWS = {
  map: ['Map', mapView],
  overview: ['Overview', overviewView],
  players: ['Players', playersView],
  records: ['Records', recordsView],
  sql: ['SQL', sqlView],
  drill: ['Recovery drill', drillView],
};
const WATCH_MILLIS = 1000;
const WATCHES_A_LISTING = 5;
const LIVE_MILLIS = 5000;

const part = (id) => document.getElementById(id);

let listing = { slots: [] };
let shown = null;
let lastChange = -Infinity;

function drawSlots() {
  const view = currentAddress().view ?? 'map';
  const links = listing.slots.map(({ id, info, state }) =>
    h('a', { href: link(id, view), ariaCurrent: id === shown?.entry?.id ? 'page' : null },
      h('strong', info?.name ?? id),
      info && info.name !== id && h('small', id),
      h(info ? 'small' : 'small.bad',
        info ? `${size(info.bytes)} · ${ago(info.lastSaved)}` : STATES[state])));
  const more = listing.more && h('p.hint', 'Only the first 1,000 worlds are listed.');
  const next = h('nav', links, more);
  // Links that are replaced under the pointer lose their click.
  if (next.innerHTML !== part('slots').innerHTML) fill(part('slots'), [...next.children]);
  fill(part('folder'), listing.folder);
}

function drawPulse(info) {
  const live = performance.now() - lastChange < LIVE_MILLIS;
  fill(part('pulse'), live && h('span.live', 'live'), info && `revision ${number(info.revision)}`);
}

function replaceView(entry, view) {
  shown?.view.leave?.();
  shown = { entry, view };
  listing.slots = listing.slots.map((listed) => (listed.id === entry?.id ? entry : listed));
  fill(part('view'), view.element);
  fill(part('name'), entry?.info?.name ?? entry?.id);
  document.title = entry ? `${entry.info?.name ?? entry.id} · worldstore lab` : 'worldstore lab';
  drawPulse(entry?.info);
  drawSlots();
}

function show(entry) {
  const { view: asked, parameters } = currentAddress();
  const open = entry.state === 'ok' ? Object.keys(VIEWS) : ['overview'];
  const name = open.includes(asked) ? asked : open[0];
  fill(part('tabs'), open.map((key) =>
    h('a', { href: link(entry.id, key), ariaCurrent: key === name ? 'page' : null }, VIEWS[key][0])));
  replaceView(entry, VIEWS[name][1]({ slot: entry.id, entry, parameters }));
}

function lastSaved(entry) {
  return entry.info ? Date.parse(entry.info.lastSaved) : 0;
}

async function navigate() {
  const newest = listing.slots.toSorted((a, b) => lastSaved(b) - lastSaved(a))[0];
  if (!currentAddress().slot && newest) history.replaceState(null, '', link(newest.id, 'map'));
  const { slot } = currentAddress();
  if (slot !== shown?.entry?.id) lastChange = -Infinity;
  const address = location.hash;
  let element;
  try {
    if (slot) {
      const entry = await ask('slot', { slot });
      return address === location.hash ? show(entry) : undefined;
    }
    element = empty('There are no worlds in this folder',
      'One will show up here as soon as it is saved. To try the lab, play the demo into it:');
    const needsNoQuotes = /^[\w./-]+$/.test(listing.folder);
    element.append(command(`worldstore demo --saves ${needsNoQuotes ? listing.folder : 'DIR'}`));
  } catch (error) {
    element = h('div.page', problem(error.message));
  }
  fill(part('tabs'));
  replaceView(null, { element });
}

/** A world that was restored, or made anew under the same slot, is not the one on the screen. */
function isReplaced(before, now) {
  if (before.state !== now.state || !now.info) return before.state !== now.state;
  const { worldId, revision, contentHash } = before.info;
  return worldId !== now.info.worldId || revision > now.info.revision
    || (revision === now.info.revision && contentHash !== now.info.contentHash);
}

async function watch(round) {
  if (round % WATCHES_A_LISTING === 0 || !shown?.entry) {
    listing = await ask('slots');
    drawSlots();
  }
  const watched = shown;
  if (!watched || (!watched.entry && !currentAddress().slot && listing.slots.length)) {
    return navigate();
  }
  if (!watched.entry) return;
  const before = watched.entry;
  const now = await ask('slot', { slot: before.id });
  if (watched !== shown) return;
  if (isReplaced(before, now)) return show(now);
  watched.entry = now;
  if (now.info?.name !== before.info?.name) fill(part('name'), now.info.name);
  if (now.info && now.info.revision > before.info.revision) {
    lastChange = performance.now();
    watched.view.changed?.(now);
  }
  drawPulse(now.info);
}

addEventListener('hashchange', navigate);
for (let round = 0; ; round++) {
  try {
    if (!document.hidden || !shown) await watch(round);
    fill(part('banner'));
  } catch (error) {
    fill(part('banner'), error.message);
  }
  await new Promise((resolve) => setTimeout(resolve, WATCH_MILLIS));
}
