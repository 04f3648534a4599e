// The read-only SQL console.

import { ask } from './api.js';
import { button, h, table } from './dom.js';
import { count } from './format.js';
import { panel } from './panel.js';

const EXAMPLES = {
  'World info': 'SELECT key, value FROM world_info',
  'Commonest blocks': 'SELECT block, count(*) AS blocks FROM block_edits\nGROUP BY block ORDER BY blocks DESC',
  'Busiest chunks': 'SELECT chunk_x * 16 AS x, chunk_z * 16 AS z, count(*) AS edits FROM block_edits\n'
    + 'GROUP BY dimension, chunk_x, chunk_z ORDER BY edits DESC LIMIT 20',
  'Edits by actor': 'SELECT actor, count(*) AS edits, min(time) AS first, max(time) AS last\n'
    + 'FROM block_history GROUP BY actor ORDER BY edits DESC',
  'Broken chests': 'SELECT time, actor, x, y, z, old_block, new_block FROM block_history\n'
    + "WHERE old_block LIKE '%chest%' ORDER BY revision DESC",
  'Who carries what': 'SELECT player, item, sum(count) AS n FROM player_items\nGROUP BY player, item ORDER BY n DESC',
  'Taken from containers': 'SELECT actor, item, -sum(delta) AS taken FROM item_history\n'
    + "WHERE type <> 'player' AND delta < 0 GROUP BY actor, item ORDER BY taken DESC",
  'Records by size': 'SELECT type, count(*) AS records, sum(length(coalesce(data, bytes))) AS bytes\n'
    + 'FROM records GROUP BY type ORDER BY bytes DESC',
  'Stored chunks': 'SELECT dimension, state, count(*) AS chunks, sum(bytes) AS bytes\n'
    + 'FROM stored_chunks GROUP BY dimension, state',
};

function cell(value) {
  if (value === null) return h('td.faint', 'NULL');
  return h(/^-?\d+(\.\d+)?$/.test(value) ? 'td.number' : 'td', value);
}

function results({ columns, rows, cut, millis }) {
  const summary = `${cut ? 'The first ' : ''}${count(rows.length, 'row')} in ${millis} ms.`;
  return [
    h(cut ? 'p.notice' : 'p.faint', summary, cut && ' There are more: download CSV for up to 100,000.'),
    h('div.result', table(columns, rows.map((row) => row.map(cell)))),
  ];
}

async function download(slot, sql) {
  const { text, rows, cut } = await ask('csv', { slot, sql });
  // Without a byte order mark, Excel would not read it as UTF-8.
  const href = URL.createObjectURL(new Blob(['\ufeff', text], { type: 'text/csv' }));
  h('a', { href, download: `${slot}.csv` }).click();
  URL.revokeObjectURL(href);
  return { rows, cut };
}

function receipt({ rows, cut }) {
  return cut
    ? h('p.notice', `Downloaded only the first ${count(rows, 'row')}. “worldstore sql” has no limit.`)
    : h('p.notice.good', `Downloaded ${count(rows, 'row')}.`);
}

export function sqlView({ slot, entry, address }) {
  let query = address.parameters.query ?? EXAMPLES['World info'];
  let { revision } = entry.info;
  const editor = h('textarea', { value: query, rows: 5, spellcheck: false, ariaLabel: 'Query' });
  const downloaded = panel(() => download(slot, editor.value), receipt);
  const output = panel(() => ask('sql', { slot, sql: query }), results);
  // A query may take seconds, during which a game's log grows, so it is not run again unasked.
  const stale = h('p.notice', { hidden: true }, 'The world has changed since this query ran. Run it again for the present.');

  function run(sql = editor.value) {
    query = editor.value = sql;
    address.step({ query });
    stale.hidden = true;
    downloaded.clear();
    output.refresh();
  }

  function changed({ info }) {
    if (output.hasFailed() && info.revision === revision) output.refresh();
    if (!output.hasFailed() && info.revision !== revision) stale.hidden = false;
    revision = info.revision;
  }

  editor.onkeydown = (event) => {
    if (event.key === 'Enter' && (event.ctrlKey || event.metaKey)) run();
  };
  output.refresh();
  const examples = Object.entries(EXAMPLES).map(([name, sql]) => button(name, () => run(sql), '.small'));
  const element = h('div.page',
    h('div.row', h('span.faint', 'Examples'), examples),
    editor,
    h('div.row',
      button('Run', () => run(), '.primary'),
      button('Download CSV', downloaded.refresh),
      h('span.hint', 'Ctrl+Enter runs it. Read-only, at most 5 seconds and 1,000 rows.')),
    h('div', downloaded.element, stale, output.element));
  return { element, changed };
}
