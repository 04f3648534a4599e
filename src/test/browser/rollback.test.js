// The preview of a rollback, and the command that it offers.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { click, gone, offered, open, page, press, see } from './harness.js';
import { apply, filling, paste } from './worlds.js';

test('a visit is rolled back whole, though most of it is off the screen', async () => {
  const wall = [0, 64, 0, 149, 65, 0];
  apply('wall',
    filling('alice', '2024-05-01T12:00Z', 'bricks', wall),
    filling('bob', '2024-05-02T03:00Z', 'air', wall),
    filling('bob', '2024-05-02T03:01Z', 'lava', [900, 64, 0]),
    filling('bob', '2024-05-03T03:00Z', 'lava', [70, 70, 0]));
  await open('#/wall/map?x=75&z=0&scale=12');
  await click('.alarms summary', /removed 1\d\d/);
  await see('.alarms', 'has 300 edits in all');
  await press('Preview rollback');
  await see('.notice', '300 blocks would be restored');
  const visit = await offered();

  await press('Preview all edits by bob');
  await see('.notice', '302 blocks would be restored');
  await see('.going', 'lava');
  assert.match(await offered(), /wall --actor bob$/);

  // The pointer rests on the panel, and its command is selected, as after copying it.
  await page.goBack();
  await click('.command code', '--box');
  assert.match(paste(visit), /Restored 300 blocks/);
  await see('.notice', 'There is nothing to roll back');
  await gone('.command');
});
