// The lab as an admin uses it. The tests share one folder of saves, and run in order.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, mkdtempSync, readFileSync, rmSync, truncateSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after, afterEach, before, test } from 'node:test';
import { SHARED, startBrowser, startLab, WORLDSTORE, worldstore } from './harness.js';

const VANDAL = '=1+1<img src=x onerror=alert(1)>';
const REDS = { bricks: 0xa8, 'dug out': 0x5b };

const saves = mkdtempSync(join(tmpdir(), 'worldstore-lab-test-'));
const world = (slot) => join(saves, slot);
const noData = !existsSync(SHARED) && `${SHARED} is absent`;
let lab, browser, page, see, press, open, screenshot;

/** Sets the 5 × 5 blocks around x 1000, z -2000. */
function pave(slot, actor, time, block) {
  const rows = Array.from({ length: 25 }, (_, i) => `${time},${998 + (i % 5)},64,${-2002 + Math.floor(i / 5)},${block}`);
  worldstore(['apply', world(slot), '-', `--actor=${actor}`], ['time,x,y,z,block', ...rows].join('\n'));
}

/** Waits until the middle of the map has the colour of bricks, or of what is dug out. */
function middleIs(what) {
  return page.waitForFunction((red) => {
    const canvas = document.querySelector('canvas');
    const pixel = canvas?.getContext('2d').getImageData(canvas.width / 2, canvas.height / 2, 1, 1).data;
    return pixel && Math.abs(pixel[0] - red) < 8;
  }, REDS[what]);
}

before(async () => {
  lab = await startLab(saves);
  browser = await startBrowser(lab.url);
  ({ page, see, press, open, screenshot } = browser);
});

afterEach(() => assert.deepEqual(browser.faults.splice(0), []));

after(async () => {
  await browser?.close();
  await lab?.stop();
  rmSync(saves, { recursive: true, force: true });
});

test('an empty folder says so, and a game that starts in it is followed', async () => {
  await open('');
  await see('.empty', 'no worlds');
  await screenshot('no-worlds');
  worldstore(['create', world('town'), '--name', '<b>Town</b>']);
  await see('#name', '<b>Town</b>');
  await see('.map-note', 'Nothing is stored');
  await screenshot('empty-map');
  pave('town', 'alice', '2024-05-01T12:00Z', 'bricks');
  await middleIs('bricks');
  pave('town', VANDAL, '2024-05-02T03:00Z', 'air');
  await middleIs('dug out');
});

test('“my house is gone”: who did it, what it was, and the way back', async () => {
  await open('');
  await see('.alarms', 'destroyed 25 blocks placed by alice');
  await page.locator('.alarms summary', { hasText: VANDAL }).click();
  await press('Before');
  await middleIs('bricks');
  await press('Replay');
  await middleIs('dug out');
  await press('Preview rollback');
  await see('.notice', '25 blocks would be restored');
  await middleIs('bricks');
  await screenshot('rollback');
  assert.equal(await page.locator('#view img').count(), 0);

  const command = await page.locator('.command code').textContent();
  execFileSync('bash', ['-c', `worldstore() { "$0" "$@"; }; ${command}`, WORLDSTORE]);
  assert.equal(worldstore(['get', world('town'), '1000', '64', '-2000']).trim(), 'bricks');
});

test('the map inspects, turns back, selects, pans and zooms', async () => {
  await open('#/town/map');
  await middleIs('bricks');
  await page.locator('canvas').click();
  await see('.block-name', 'bricks');
  await see('.edit', VANDAL);
  await screenshot('block');
  await page.getByRole('slider').fill('3');
  await see('.block-name', 'air');
  await page.getByLabel('Time shown').fill('2024-05-01 13:00');
  await page.keyboard.press('Enter');
  await see('.timeline small', 'revision 2');
  await press('Now');
  await page.getByLabel('Colour by').selectOption('actor');
  await see('.legend', 'rollback');

  const drag = async (from, to) => {
    await page.mouse.move(...from);
    await page.mouse.down();
    await page.mouse.move(...to, { steps: 3 });
    await page.mouse.up();
  };
  await press('Select area');
  await drag([500, 300], [760, 560]);
  await see('.notice', '25 blocks would be restored');
  await drag([700, 400], [640, 400]);
  await page.waitForURL(/x=1010&/);
  await press('Zoom out');
  await page.waitForURL(/scale=3$/);
  await page.getByLabel('Go to').fill('x=5, z=-7');
  await page.keyboard.press('Enter');
  await page.waitForURL(/x=5&z=-7&/);
  await page.getByRole('tab', { name: 'Places' }).click();
  await page.locator('.choices button').click();
  await see('.legend', 'rollback');
});

test('SQL gives rows, errors, its time limit and harmless CSV', async () => {
  await open('#/town/sql');
  await see('.result', 'generator');
  for (const example of await page.locator('.row button.small').all()) {
    await Promise.all([page.waitForResponse(/api\/sql/).then((answer) => assert.ok(answer.ok())), example.click()]);
  }
  const run = async (sql) => {
    await page.getByLabel('Query').fill(sql);
    await press('Run');
  };
  await run('SELECT DISTINCT actor FROM block_history WHERE revision = 3');
  await see('.result', VANDAL);
  const [download] = await Promise.all([page.waitForEvent('download'), press('Download CSV')]);
  assert.equal(readFileSync(await download.path(), 'utf8'), `\ufeffactor\n'${VANDAL}\n`);
  await run('DELETE FROM records');
  await see('.notice.bad', 'read-only');
  await screenshot('sql-error');
  await run('WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT max(i) FROM n');
  await see('.notice.bad', 'longer than its limit');
});

test('every view of the demo world', async () => {
  worldstore(['demo', '--saves', saves, '--seconds', '2']);
  await open('#/demo/map');
  await see('.visit');
  await screenshot('demo-map');
  const visit = async (tab, selector, text) => {
    await page.getByRole('link', { name: tab, exact: true }).click();
    await see(selector, text);
    await screenshot(`demo-${tab.toLowerCase().replace(' ', '-')}`);
  };
  await visit('Overview', 'table', 'edit_rows');
  await press('Check everything');
  await see('.notice.good');
  await visit('Players', '.player .inventory', 'glass');
  await page.getByLabel('Find a player').fill('yuk');
  await page.locator('.player', { hasText: 'ada' }).waitFor({ state: 'detached' });
  await page.locator('.player a').click();
  await see('.block-name');
  await visit('Records', '.record');
  await page.getByRole('link', { name: /^player/ }).click();
  await see('.record', 'ada');
  await page.locator('.record strong').first().click();
  await see('.record pre', '"health"');
  await visit('SQL', '.result', 'demo-hills');
  await visit('Recovery drill', '.options');
  await page.getByLabel('Zero the header').check();
  await page.getByLabel('A fresh backup').check();
  await press('Run the drill');
  await see('.verdict.good', 'Everything came back');
  await screenshot('demo-drill-result');
});

test('a real server’s log, and an imported world', { skip: noData }, async () => {
  worldstore(['apply', world('log'), join(SHARED, 'edits/server-log.csv')]);
  await open('#/log/map');
  await see('.legend', 'planks');
  await see('.visit', 'actor');
  await screenshot('log-map');
  worldstore(['import', world('anvil'), join(SHARED, 'anvil/1.21-survival')]);
  await open('#/anvil/map');
  await see('.legend', 'grass_block');
  await page.locator('canvas').click();
  await see('.panel', 'Part of a stored chunk');
  await screenshot('anvil-map');
  await open('#/anvil/records');
  await see('.record', 'minecraft:chest');
  await screenshot('anvil-records');
});

test('the page outlives a restore, damage, a deletion and its server', async () => {
  await open('#/town/map');
  await middleIs('bricks');
  worldstore(['restore', world('town'), '--revision', '3']);
  await see('#pulse', 'revision 3');
  await middleIs('dug out');
  truncateSync(join(world('town'), 'world.db'), 5000);
  await see('.card h2', 'Damaged');
  await see('.command', 'worldstore repair');
  await screenshot('damaged');
  worldstore(['delete', world('town')]);
  await see('.card h2', 'This world is gone');
  await lab.stop();
  await see('#banner', 'does not answer');
  await screenshot('gone');
});
