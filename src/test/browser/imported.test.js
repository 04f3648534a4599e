// Other people's worlds. These tests are skipped where their files are absent.

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { click, enter, follow, middleIs, open, page, press, screenshot, see } from './harness.js';
import { apply, COLOURS, filling, NO_DATA, SHARED, world, worldstore } from './worlds.js';

function showcase() {
  if (!existsSync(world('showcase'))) worldstore(['import', world('showcase'), join(SHARED, 'anvil-zip/showcase-1.19.zip')]);
}

test('an imported chest shows its items, and its block the biome and the light', { skip: NO_DATA }, async () => {
  showcase();
  await open('#/showcase/map?x=3&y=-62&z=102');
  await see('.inventory', /frogspawn × 63\s*slot 13/);
  await see('.panel dl', /biome\s*minecraft:plains\s*light\s*sky 13, block 7/);
  await screenshot('imported-chest');
  await follow('Earlier versions');
  await see('.card', /chest at 3, -62, 102.*frogspawn × 63/);
  await follow('Items');
  await enter(/^Item/, 'Frogspawn');
  await see('.holders li', /3, -62, 102.*× 63/);
  await open('#/showcase/map?x=135&y=-59&z=269');
  await see('.panel .notice', 'Unopened loot: the game fills it from minecraft:chests/village/village_tannery');
  await open('#/showcase/records?type=entity');
  await page.getByLabel('Search ids').fill('item_frame');
  await see('.record:first-child', /item_frame.* × 1/);
  await screenshot('imported-entities');
});

test('on imported land a preview paints and lists what comes back', { skip: NO_DATA }, async () => {
  showcase();
  apply('showcase', filling('bob', '2024-05-02T03:00Z', 'minecraft:lava', [60, -61, 130, 64, -61, 134]));
  await open('#/showcase/map?x=62&z=132');
  await click('.alarms summary', 'destroyed 25 older blocks');
  await press('Preview rollback');
  await see('.coming', /grass_block.*25/);
  await see('.going', /lava.*25/);
  await middleIs(COLOURS.grass);
  await screenshot('imported-rollback');
});

test('a real server’s log', { skip: NO_DATA }, async () => {
  worldstore(['apply', world('log'), join(SHARED, 'edits/server-log.csv')]);
  await open('#/log/map');
  await see('.legend', 'planks');
  await see('.visit', 'actor');
  await screenshot('log-map');
});
