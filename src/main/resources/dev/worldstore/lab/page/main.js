// Shows the view that the address names, and watches its world.
//
// A view takes { slot, entry, address } and returns { element, changed?, poll?, leave? }.
// changed(entry) is called when the world has changed, or the lab is back after an absence.
// poll() is called every few seconds, for what changes without a revision.

import { currentAddress, link, ViewAddress } from './address.js';
import { ask, takeMissed } from './api.js';
import { backupsView } from './backups.js';
import { command, empty, h, problem, updateAges } from './dom.js';
import { drillView } from './drill.js';
import { drawBanner, drawSlots, drawTabs, drawView, drawWorld } from './frame.js';
import { itemsView } from './items.js';
import { mapView } from './map.js';
import { overviewView } from './overview.js';
import { playersView } from './players.js';
import { pointsView } from './points.js';
import { recordsView } from './records.js';
import { sqlView } from './sql.js';

const VIEWS = {
  map: ['Map', mapView],
  items: ['Items', itemsView],
  players: ['Players', playersView],
  records: ['Records', recordsView],
  sql: ['SQL', sqlView],
  overview: ['Overview', overviewView],
  points: ['Save points', pointsView],
  backups: ['Backups', backupsView],
  drill: ['Recovery drill', drillView],
};
const WATCH_MILLIS = 1000;
const WATCHES_A_POLL = 5;
const LIVE_MILLIS = 5000;

let listing = { slots: [] };
let shown = null;
let lastChange = -Infinity;

function drawFrame() {
  const entry = shown?.entry;
  listing.slots = listing.slots.map((listed) => (listed.id === entry?.id ? entry : listed));
  drawSlots(listing, entry?.id, currentAddress().view ?? 'map');
  drawWorld(entry, performance.now() - lastChange < LIVE_MILLIS);
}

function replaceView(next) {
  shown?.address?.leave();
  shown?.view.leave?.();
  shown = next;
  drawView(next.view.element);
  drawFrame();
}

/** A world that does not open still has its backups. */
function viewsOf({ state }) {
  return { ok: Object.keys(VIEWS), damaged: ['overview', 'backups'] }[state] ?? ['overview'];
}

function show(entry) {
  const open = viewsOf(entry);
  const name = open.find((view) => view === currentAddress().view) ?? open[0];
  drawTabs(entry.id, open.map((view) => [view, VIEWS[view][0]]), name);
  const address = new ViewAddress(entry.id, name);
  replaceView({ entry, address, view: VIEWS[name][1]({ slot: entry.id, entry, address }) });
}

function noWorlds() {
  const element = empty('There are no worlds in this folder',
    'One will show up here as soon as it is saved. To try the lab, play the demo into it:');
  const needsNoQuotes = /^[\w./-]+$/.test(listing.folder);
  element.append(command(`worldstore demo --saves ${needsNoQuotes ? listing.folder : 'DIR'}`));
  return element;
}

const lastSaved = (entry) => (entry.info ? Date.parse(entry.info.lastSaved) : 0);

async function navigate() {
  const newest = listing.slots.toSorted((a, b) => lastSaved(b) - lastSaved(a))[0];
  if (!currentAddress().slot && newest) history.replaceState(null, '', link(newest.id, 'map'));
  const { slot } = currentAddress();
  if (slot !== shown?.entry?.id) lastChange = -Infinity;
  const asked = location.hash;
  const found = slot && await ask('slot', { slot }).catch((error) => error);
  if (asked !== location.hash) return;
  if (found && !(found instanceof Error)) return show(found);
  drawTabs(slot, []);
  replaceView({ view: { element: found ? h('div.page', problem(found.message)) : noWorlds() } });
}

/** A world that was restored, or made anew under the same slot, is not the one on the screen. */
function isReplaced(before, now) {
  if (before.state !== now.state || !now.info) return before.state !== now.state;
  const { worldId, revision, contentHash } = before.info;
  return worldId !== now.info.worldId || revision > now.info.revision
    || (revision === now.info.revision && contentHash !== now.info.contentHash);
}

/** The size is left out, since readers alone make a world's files come and go. */
const essence = (entry) => JSON.stringify({ ...entry, info: { ...entry.info, bytes: 0 } });

async function watch(polls) {
  if (polls || !shown?.entry) listing = await ask('slots');
  const watched = shown;
  if (!watched?.entry) {
    const hasFirstWorld = !currentAddress().slot && listing.slots.length > 0;
    return takeMissed() || !watched || hasFirstWorld ? navigate() : drawFrame();
  }
  const before = watched.entry;
  const now = await ask('slot', { slot: before.id });
  if (watched !== shown) return;
  if (isReplaced(before, now)) return show(now);
  watched.entry = now;
  if (now.info?.revision > before.info?.revision) lastChange = performance.now();
  if (takeMissed() || essence(before) !== essence(now)) watched.view.changed?.(now);
  if (polls) watched.view.poll?.(now);
  drawFrame();
}

addEventListener('hashchange', navigate);
for (let round = 0; ; round++) {
  try {
    if (!document.hidden || !shown) await watch(round % WATCHES_A_POLL === 0);
    drawBanner(null);
  } catch (error) {
    drawBanner(error.message);
  }
  updateAges();
  await new Promise((resolve) => setTimeout(resolve, WATCH_MILLIS));
}
