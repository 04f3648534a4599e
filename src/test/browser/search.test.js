// “Go to” and the search boxes.

import { test } from 'node:test';
import { enter, follow, open, page, see } from './harness.js';
import { demo, town } from './worlds.js';

test('“Go to” finds an actor in any letter case, and says whom it found', async () => {
  town();
  await open('#/town/map');
  await enter('Go to', ' émile ');
  await see('.map-message', 'The last edit by Émile was at 5000, 70, 5000');
  await page.waitForURL(/x=5000&z=5000/);
  await see('.visit', 'Émile');
  await enter('Go to', 'alise');
  await see('.map-message .bad', "did you mean 'alice'");
});

test('“Go to” names the player that a part of a name led to, and the others', async () => {
  demo();
  await open('#/demo/map');
  await enter('Go to', 'IA');
  await see('.map-message', /The player nia is at .* also matches pia/);
});

test('searches mind neither letter case nor the spaces around them', async () => {
  demo();
  await open('#/demo/players');
  await page.getByLabel('Find a player').fill('YUKI ');
  await see('.player:only-child', 'yuki');
  await open('#/demo/records?type=player');
  await page.getByLabel('Search ids').fill(' Diamond ');
  await see('.record:only-child', 'eve');
  await follow('Items');
  await page.getByLabel('Item', { exact: true }).fill('DIAMOND ');
  await enter('Actor', 'Eve ');
  await see('.holders', 'player eve');
  await see('.moves tr:nth-child(2):last-child', 'diamond × 12');
});
