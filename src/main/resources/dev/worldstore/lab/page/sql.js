// The read-only SQL console.

import { ask } from './api.js';
import { button, fill, h, loadInto, table } from './dom.js';
import { count } from './format.js';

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
  'Records by size': 'SELECT type, count(*) AS records, sum(length(coalesce(data, bytes))) AS bytes\n'
    + 'FROM records GROUP BY type ORDER BY bytes DESC',
  'Stored chunks': 'SELECT dimension, state, count(*) AS chunks, sum(bytes) AS bytes\n'
    + 'FROM stored_chunks GROUP BY dimension, state',
};

let draft = EXAMPLES['World info'];

function cell(value) {
  if (value === null) return h('td.faint', 'NULL');
  return h(/^-?\d+(\.\d+)?$/.test(value) ? 'td.number' : 'td', value);
}

async function results(slot, sql) {
  const { columns, rows, cut, millis } = await ask('sql', { slot, sql });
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
  return cut
    ? h('p.notice', `Downloaded only the first ${count(rows, 'row')}. “worldstore sql” has no limit.`)
    : h('p.notice.good', `Downloaded ${count(rows, 'row')}.`);
}

export function sqlView({ slot }) {
  const editor = h('textarea', { value: draft, rows: 5, spellcheck: false, ariaLabel: 'Query' });
  const downloaded = h('div');
  const output = h('div');
  function run(sql = editor.value) {
    draft = editor.value = sql;
    fill(downloaded);
    loadInto(output, () => results(slot, sql));
  }
  editor.oninput = () => (draft = editor.value);
  editor.onkeydown = (event) => {
    if (event.key === 'Enter' && (event.ctrlKey || event.metaKey)) run();
  };
  const examples = Object.entries(EXAMPLES).map(([name, sql]) => button(name, () => run(sql), '.small'));
  if (draft === EXAMPLES['World info']) run();
  const element = h('div.page',
    h('div.row', h('span.faint', 'Examples'), examples),
    editor,
    h('div.row',
      button('Run', () => run(), '.primary'),
      button('Download CSV', () => loadInto(downloaded, () => download(slot, editor.value))),
      h('span.hint', 'Ctrl+Enter runs it. Read-only, at most 5 seconds and 1,000 rows.')),
    downloaded,
    output);
  return { element };
}
