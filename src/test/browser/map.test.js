// The map, its timeline and its panels.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { click, enter, middleIs, open, page, press, screenshot, see } from './harness.js';
import { COLOURS, town, VANDAL } from './worlds.js';

async function drag(from, to) {
  await page.mouse.move(...from);
  await page.mouse.down();
  await page.mouse.move(...to, { steps: 3 });
  await page.mouse.up();
}

test('“my house is gone”: who did it, what it was, and what would come back', async () => {
  town();
  await open('#/town/map');
  await see('.alarms', 'destroyed 25 blocks placed by alice');
  await click('.alarms summary', VANDAL);
  await press('Before');
  await middleIs(COLOURS.bricks);
  await press('Replay');
  await middleIs(COLOURS.dug);
  await press('Preview rollback');
  await see('.notice', '25 blocks would be restored');
  await middleIs(COLOURS.bricks);
  await screenshot('rollback');
  assert.equal(await page.locator('#view img').count(), 0);
});

test('the map inspects, turns back, selects, pans and zooms', async () => {
  town();
  await open('#/town/map');
  await middleIs(COLOURS.dug);
  await click('.stage canvas');
  await see('.block-name', 'air');
  await see('.edit', VANDAL);
  await screenshot('block');
  await enter('Time shown', '2024-05-01 13:00');
  await see('.block-name', 'bricks');
  await page.getByRole('slider').press('Home');
  await see('.block-name', 'Nothing is stored');
  await press('Now');
  await page.getByLabel('Colour by').selectOption('actor');
  await see('.legend', VANDAL);

  await press('Select area');
  await drag([500, 300], [760, 560]);
  await see('.notice', 'undoes all that was ever built here');
  await drag([700, 400], [640, 400]);
  await page.waitForURL(/x=1010&/);
  await press('Zoom out');
  await page.waitForURL(/scale=3&/);
  await enter('Go to', 'x=5, z=-7');
  await page.waitForURL(/x=5&z=-7&/);
  await page.getByRole('tab', { name: 'Places' }).click();
  await click('.choices button', 'x 4999');
  await see('.legend', 'Émile');
});
