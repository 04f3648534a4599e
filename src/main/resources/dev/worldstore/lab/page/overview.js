// A world's metadata, health, backups and size by table.

import { ask } from './api.js';
import { bar, button, card, command, facts, fill, h, loadInto, loading, table } from './dom.js';
import { ago, duration, number, size, time } from './format.js';

export const STATES = {
  damaged: 'Damaged',
  needs_upgrade: 'Needs an upgrade',
  unsupported: 'Unknown format',
  unreadable: 'Cannot be read',
  linked: 'Not opened',
  misnamed: 'Rename its folder',
  missing: 'This world is gone',
};

const TABLES = {
  head: 'Revision and counts',
  meta: 'Metadata',
  block_names: 'Block names',
  edit_rows: 'Block edits',
  chunk_rows: 'Stored chunks',
  record_rows: 'Records',
  record_keys: 'Record indexes',
  operation_log: 'Operations',
  save_point_rows: 'Save points',
  journal_changes: 'History: who and when',
  journal_edits: 'History: edits',
  journal_cells: 'History: index',
  journal_actors: 'History: index of actors',
  journal_displaced: 'History: block data',
  journal_items: 'History: item moves',
  journal_versions: 'History: versions of records',
  journal_keys: 'History: index of records',
  record_items: 'Index of items',
  journal_redo: 'Journal for recovery',
};

function figures(info) {
  const figure = (label, value) => h('div.figure', h('strong', value), h('span', label));
  return [
    figure('edited blocks', number(info.edits)),
    figure('stored chunks', number(info.storedChunks)),
    figure('records', number(info.records)),
    figure('operations', number(info.operations)),
    figure('on disk', size(info.bytes)),
  ];
}

/** The game's picture of the world, if it has one in a format that the browser reads. */
function thumbnail(slot) {
  const holder = h('div');
  ask('thumbnail', { slot })
    .then((text) => createImageBitmap(new Blob([Uint8Array.from(atob(text), (c) => c.charCodeAt(0))])))
    .then((image) => {
      const canvas = h('canvas.thumbnail', { width: image.width, height: image.height });
      canvas.getContext('2d').drawImage(image, 0, 0);
      fill(holder, canvas);
    }, () => holder.remove());
  return holder;
}

function about(slot, info) {
  const metadata = Object.entries(info.metadata);
  return [
    thumbnail(slot),
    facts([
      ['Slot', slot],
      ['Seed', info.seed],
      ['Generator', info.generator],
      ['Format version', info.formatVersion],
      ['Created', time(info.created)],
      ['Last saved', `${time(info.lastSaved)} (${ago(info.lastSaved)})`],
      ['Play time', duration(info.playSeconds)],
      ['Content hash', h('code', info.contentHash)],
    ]),
    h('details', h('summary', `All metadata (${metadata.length})`), facts(metadata)),
  ];
}

async function sizes(slot) {
  const tables = await ask('sizes', { slot });
  tables.sort((a, b) => (b.bytes ?? Infinity) - (a.bytes ?? Infinity));
  const largest = Math.max(...tables.map(({ bytes }) => bytes ?? 0));
  return table(['Table', 'Holds', '', 'Size'], tables.map(({ name, bytes }) => [
    h('code', name),
    h('td.faint', TABLES[name]),
    bar((bytes ?? largest) / largest),
    h('td.number', bytes == null ? 'too large to count here' : size(bytes)),
  ]));
}

async function backups(slot) {
  const all = await ask('backups', { slot });
  if (all.backups.length === 0) return [h('p.faint', 'There is none yet. To take one:'), command(all.command)];
  return table(['Taken', 'Revision', 'Why', 'Size'], all.backups.map((backup) => [
    h('td.number', { title: backup.name }, time(backup.time)),
    number(backup.revision),
    [backup.reason, backup.label && `: ${backup.label}`, !backup.onTimeline && h('span.faint', ', undone by a restore')],
    h('td.number', size(backup.bytes)),
  ]));
}

async function verify(slot, known) {
  const report = await ask('verify', { slot });
  return [
    !(known && report.summary.startsWith(known)) && h(report.sound ? 'p.notice.good' : 'p.notice.bad', report.summary),
    report.problems.length > 1 && h('ul.problems', report.problems.map((text) => h('li', text))),
    !report.sound && [h('p', 'To mend it, stop the game and run:'), command(report.command)],
  ];
}

/** `known` is the problem that keeps the world from opening, if there is one. */
function health(slot, known) {
  const result = h('div', !known && h('p.faint',
    'The world opens, and its head and metadata are sound. A full check reads every row.'));
  const check = () => loadInto(result, () => verify(slot, known));
  if (known) check();
  return card('Health', result, button('Check everything', check));
}

function unreadable({ id, state, problem }) {
  const advice = {
    missing: 'It will come back here if it is restored.',
    needs_upgrade: 'The game upgrades it at its next start, as does “worldstore migrate”.',
    linked: 'A link could lead out of the folder. Start the lab on the folder where the files are.',
  };
  return h('div.page',
    card(STATES[state], h('p.notice.bad', problem), h('p.faint', advice[state])),
    state === 'damaged' && h('div.columns', health(id, problem), card('Backups', loading(() => backups(id)))));
}

export function overviewView({ slot, entry }) {
  if (!entry.info) return { element: unreadable(entry) };
  const top = h('div.figures', figures(entry.info));
  const element = h('div.page', top, h('div.columns',
    h('div',
      card('World', about(slot, entry.info)),
      health(slot),
      card('Backups', loading(() => backups(slot)))),
    card('Size by table', loading(() => sizes(slot)))));
  return { element, changed: ({ info }) => fill(top, figures(info)) };
}
