// The address holds the whole view, so Reload, Back and a shared link all show the same.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { click, enter, follow, idle, middleIs, open, page, press, see, valueOf } from './harness.js';
import { COLOURS, demo, town } from './worlds.js';

/** Checks a view after a reload, after Back, and after a look at another tab. */
async function survives(tab, check) {
  await check();
  await page.reload();
  await check();
  for (const comeBack of [() => page.goBack(), () => follow(tab)]) {
    await follow('Recovery drill');
    await see('.options');
    await comeBack();
    await check();
  }
}

test('the map keeps its time, height, colouring and inspected block', async () => {
  town();
  await open('#/town/map');
  await middleIs(COLOURS.dug);
  await click('.stage canvas');
  await enter('Time shown', '2024-05-01 13:00');
  await page.waitForURL(/revision=/);
  await page.getByLabel('Colour by').selectOption('actor');
  await page.getByLabel('Up to y').fill('66');
  await survives('Map', async () => {
    await see('.block-name', 'bricks');
    await see('.legend', 'alice');
    await idle();
    assert.deepEqual(await Promise.all(['Time shown', 'Up to y', 'Colour by'].map(valueOf)), ['2024-05-01 12:00:00 UTC', '66', 'actor']);
  });
});

test('the map keeps a visit open that was partly off the screen, and the preview of its rollback', async () => {
  town();
  await open('#/town/map?x=3040&z=0&scale=32');
  await click('.visit summary', /hiker.*placed 1/);
  await page.waitForURL(/box=3000,/);
  await page.reload();
  await see('.visit[open]', /hiker.*placed 3/);
  await press('Preview rollback');
  await survives('Map', async () => {
    await see('.notice', '3 blocks would be restored');
    assert.equal(await valueOf(/^Actor/), 'hiker');
  });
});

test('searches, filters and queries are kept', async () => {
  demo();
  await open('#/demo/records?type=player');
  await page.getByLabel('Search ids').fill('diamond');
  await survives('Records', () => see('.record:only-child', 'eve'));
  await follow('Players');
  await page.getByLabel('Find a player').fill('yuk');
  await survives('Players', () => see('.player:only-child', 'yuki'));
  await follow('Items');
  await enter('Actor', 'eve');
  await survives('Items', () => see('.moves tr:nth-child(2):last-child', 'diamond'));
  await follow('SQL');
  await page.getByLabel('Query').fill("SELECT 'a?b&c=#%' || (6 * 7)");
  await press('Run');
  await survives('SQL', () => see('.result td', 'a?b&c=#%42'));
  assert.equal(await valueOf('Query'), "SELECT 'a?b&c=#%' || (6 * 7)");
});

test('an address that makes no sense still opens the map', async () => {
  town();
  await open('#/town/map?x=a&scale=-1&revision=x&range=9..&colour=red&top=&panel=constructor&block=,&box=1,2');
  await middleIs(COLOURS.dug);
  await see('.alarms');
});
