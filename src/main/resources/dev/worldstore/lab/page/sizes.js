// What each table of a world takes.

import { ask } from './api.js';
import { bar, h, table } from './dom.js';
import { size } from './format.js';
import { panel } from './panel.js';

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
  worldstore_migrations: 'Upgrades of the format',
  journal_redo: 'Journal for recovery',
};

function sizes(tables) {
  const largest = Math.max(...tables.map(({ bytes }) => bytes ?? 0));
  const sorted = tables.toSorted((a, b) => (b.bytes ?? Infinity) - (a.bytes ?? Infinity));
  return table(['Table', '', 'Size'], sorted.map(({ name, bytes }) => [
    h('td.any', TABLES[name], TABLES[name] && ' ', h('code.faint', name)),
    bar((bytes ?? largest) / largest),
    bytes == null ? 'too large to count here' : h('td.number', size(bytes)),
  ]), '.sizes');
}

export const sizesPanel = (slot) => panel(() => ask('sizes', { slot }), sizes);
