// The lab before there is anything to see.

import { test } from 'node:test';
import { middleIs, open, screenshot, see } from './harness.js';
import { apply, COLOURS, filling, world, worldstore } from './worlds.js';

test('an empty folder says so, and a game that starts in it is followed', async () => {
  await open('');
  await see('.empty', 'no worlds');
  await screenshot('no-worlds');
  worldstore(['create', world('new'), '--name', '<b>Town</b>']);
  await see('#name', '<b>Town</b>');
  await see('.map-note', 'Nothing is stored');
  await screenshot('empty-map');
  apply('new', filling('alice', '2024-05-01T12:00Z', 'bricks', [998, 64, -2002, 1002, 64, -1998]));
  await middleIs(COLOURS.bricks);
});
