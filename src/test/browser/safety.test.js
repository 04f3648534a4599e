// Damage, backups, the archive and the drill.

import { execFileSync } from 'node:child_process';
import { cpSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { click, follow, gone, middleIs, offered, open, page, press, screenshot, see } from './harness.js';
import { apply, ARCHIVE, COLOURS, filling, paste, town, world, worldstore } from './worlds.js';

test('a damaged chunk and damaged history leave the rest of the map, and the page says how to mend it', async () => {
  apply('rot', filling('alice', '2024-05-01T12:00Z', 'bricks', [0, 64, 0, 47, 64, 15]));
  execFileSync('sqlite3', [join(world('rot'), 'world.db'),
    'UPDATE edit_rows SET checksum = checksum + 1 WHERE chunk_x = 2; UPDATE journal_edits SET checksum = checksum + 1']);
  await open('#/rot/map?x=24&z=8');
  await middleIs(COLOURS.bricks);
  await see('.map-note', '1 damaged chunk');
  await see('#slots [aria-current] .bad', 'Damaged');
  await see('#damage .command', 'worldstore repair');
  await screenshot('damaged-chunk');
  paste(await offered());
  await gone('#damage');
  await gone('.map-note');
  await gone('#slots [aria-current] .bad');
  await follow('Overview');
  await press('Check everything');
  await see('.notice.good');
});

test('backups and the archive say how far they reach', async () => {
  apply('safe', filling('alice', '2024-05-01T12:00Z', 'bricks', [0, 64, 0]));
  // An archive has the layout of a slot without its database.
  for (const name of ['world.notes', 'backups']) cpSync(join(world('safe'), name), join(ARCHIVE, name), { recursive: true });
  await open('#/safe/backups');
  await see('.card:last-child .notice', 'holds the present revision');
  apply('safe', filling('alice', '2024-05-01T12:01Z', 'sand', [0, 65, 0]));
  await see('.card:last-child .notice', '1 revision before the present');
  await see('.card:first-child .notice', 'holds the present revision');
  await press('Check the archive');
  await see('.notice', 'The world was 1 revision further');
  await screenshot('archive');
  worldstore(['restore', world('safe'), '--revision', '0']);
  await see('.card:last-child .notice.bad', 'further than the world is');
  await see('.card:first-child .notice', 'undone every backup');
  await press('Check the archive');
  await see('.notice.bad', 'The archive rebuilds revision 1');
  await screenshot('archive-ahead');
});

test('the drill damages a copy, and recovers it', async () => {
  town();
  await open('#/town/drill');
  await page.getByLabel('Zero the header').check();
  await page.getByLabel('A fresh backup').check();
  await press('Run the drill');
  await see('.verdict.good', 'Everything came back');
  await screenshot('drill-result');
});

test('the page outlives a restore, damage and a deletion', async () => {
  apply('doomed', filling('alice', '2024-05-01T12:00Z', 'bricks', [0, 64, 0, 4, 64, 4]));
  apply('doomed', filling('bob', '2024-05-02T12:00Z', 'air', [0, 64, 0, 4, 64, 4]));
  await open('#/doomed/backups');
  await click('.backup:nth-child(2) summary');
  const restore = await offered();
  await follow('Map');
  await middleIs(COLOURS.dug);
  paste(restore);
  await middleIs(COLOURS.bricks);
  truncateSync(join(world('doomed'), 'world.db'), 5000);
  await see('.card h2', 'Damaged');
  await see('.command', 'worldstore repair');
  await screenshot('damaged');
  worldstore(['delete', world('doomed')]);
  await see('.card h2', 'This world is gone');
});
