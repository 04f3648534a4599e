// The demo's griefing and theft, and the history of records.

import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { click, follow, offered, open, page, press, screenshot, see } from './harness.js';
import { demo, paste, ROOT, world, worldstore } from './worlds.js';

test('the demo’s map opens on a griefing', async () => {
  demo();
  await open('#/demo/map');
  await see('.alarms .visit:only-child', /mallory.*destroyed \d+ blocks placed by ivo/);
});

test('a theft is found, traced through the chest, and rolled back', async () => {
  demo();
  worldstore(['copy', world('demo'), world('theft')]);
  await open('#/theft/items');
  await see('.taker:only-child', /eve.*took diamond × 24 from containers placed by pia and quin/);
  await click('.moves a', 'chest at 28');
  await see('.version:first-child', /eve.*−12 diamond/);
  await click('.version:nth-child(2) summary', 'See this version');
  await see('.version:nth-child(2) .inventory', 'diamond × 12');
  await screenshot('chest-history');

  await page.goBack();
  await follow('Preview rollback');
  await see('.notice', '24 items would be returned');
  assert.match(paste(await offered()), /Returned 24 items/);
  await see('.notice', 'There is nothing to roll back');
  await click('.moves a', 'chest at 28');
  await see('.card > .contents > .inventory', 'diamond × 12');
  await see('.version:first-child', /rollback.*\+12 diamond/);
});

test('a player’s versions show their differences, and an earlier one can be put back', async () => {
  demo();
  worldstore(['copy', world('demo'), world('lost')]);
  await open('#/lost/players?search=eve');
  await see('.inventory', /diamond × 24\s*slot 0/);
  await follow('Earlier inventories');
  await see('.version:first-child .differences', 'x: 0.5 → 28.5');
  await click('.version:last-child summary');
  paste(await offered());
  await see('.card > .contents > .inventory', 'diamond × 12');
  await see('.version:first-child', '−12 diamond');
});

test('a save point shows its picture, and the map as it was', async () => {
  demo();
  await open('#/demo/points');
  await see('.point', /Before the night.*The world has changed/);
  await see('.point canvas');
  await follow('See the map as it was');
  await see('.timeline.past');
  await press('Now');
  await follow('Overview');
  await see('.thumbnail canvas');
});

test('a mob shows what it holds and wears', async () => {
  const item = (name) => ({ id: `minecraft:${name}`, Count: '1b' });
  const nbt = { id: 'minecraft:zombie', HandItems: [item('iron_sword'), {}], ArmorItems: [{}, {}, {}, item('golden_helmet')] };
  const file = join(ROOT, 'mob.json');
  writeFileSync(file, JSON.stringify({ version: 1, spec: { seed: '1' }, records: [{ type: 'entity', id: 'z', version: 1, value: { nbt } }] }));
  worldstore(['import', world('mob'), file]);
  await open('#/mob/records');
  await click('.record', /zombie.*iron.sword × 1/);
  await see('.inventory li', /iron.sword × 1\s*mainhand/);
  await see('.inventory li', /golden.helmet × 1\s*head/);
});
