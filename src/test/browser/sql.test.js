// The SQL console.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { open, page, press, screenshot, see } from './harness.js';
import { town, VANDAL } from './worlds.js';

async function run(sql) {
  await page.getByLabel('Query').fill(sql);
  await press('Run');
}

test('every example runs', async () => {
  town();
  await open('#/town/sql');
  await see('.result', 'generator');
  for (const example of await page.locator('.row button.small').all()) {
    await Promise.all([page.waitForResponse(/api\/sql/).then((answer) => assert.ok(answer.ok())), example.click()]);
  }
});

test('numbers have no exponent, and the CSV holds no formula', async () => {
  town();
  await open('#/town/sql');
  await run("SELECT DISTINCT actor, 12345678.5 AS n FROM block_history WHERE new_block = 'air'");
  await see('.result', VANDAL);
  await see('.result td', /^12345678\.5$/);
  const [download] = await Promise.all([page.waitForEvent('download'), press('Download CSV')]);
  assert.equal(readFileSync(await download.path(), 'utf8'), `\ufeffactor,n\n'${VANDAL},12345678.5\n`);
});

test('a typo, a write and an endless query each get their own answer', async () => {
  town();
  await open('#/town/sql');
  await run('DELETE FROM records');
  await see('.notice.bad', 'read-only');
  await run('selec 1');
  await see('.notice.bad', /selec\b/);
  assert.doesNotMatch(await page.locator('.notice.bad').textContent(), /read-only/);
  await screenshot('sql-error');
  await run('WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT max(i) FROM n');
  await see('.notice.bad', 'longer than its limit');
});
