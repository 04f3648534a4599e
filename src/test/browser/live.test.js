// What is on the screen follows the world, and outlasts the lab.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { click, enter, follow, gone, middleIs, offered, open, page, press, screenshot, see, startLab, stopLab } from './harness.js';
import { apply, COLOURS, demo, filling, paste, town, world, worldstore } from './worlds.js';

const sand = (y) => filling('alice', '2024-05-01T12:00Z', 'sand', [0, y, 0]);

test('the overview follows the hash and the last save, and a query says that it is old', async () => {
  apply('busy', sand(1));
  await open('#/busy/overview');
  await click('summary', 'All metadata');
  apply('busy', sand(2));
  const info = JSON.parse(worldstore(['info', world('busy'), '--json']));
  await see('dd', info.content_hash);
  await see('dd', info.last_saved.slice(0, 19).replace('T', ' '));
  await see('details[open]', 'All metadata');
  await follow('SQL');
  await see('.result');
  apply('busy', sand(3));
  await see('.notice', 'The world has changed since this query ran');
});

test('records and save points follow the world', async () => {
  demo();
  worldstore(['copy', world('demo'), world('reset')]);
  await open('#/reset/points');
  await click('summary', 'Return to it');
  const command = await offered();
  await follow('Records');
  await page.getByRole('link', { name: /^player/ }).click();
  await page.locator('.record', { hasText: 'mallory' }).hover();
  paste(command);
  await gone('.record', 'mallory');
  await see('.choices a', /^player\s*24$/);
  await follow('Save points');
  await see('.point', 'Nothing differs');
  apply('reset', sand(200));
  await see('.point', 'The world has changed');
});

test('a refresh leaves an error message standing', async () => {
  apply('busy', sand(4));
  await open('#/busy/map');
  await enter('Go to', 'nobody');
  await see('.map-message .bad', 'nobody');
  apply('busy', filling('alice', '2024-05-01T12:00Z', 'bricks', [0, 9, 0]));
  await see('.legend', 'bricks');
  assert.match(await page.locator('.map-message').textContent(), /nobody/);
  await press('Dismiss');
  await gone('.map-message');
});

test('the page says when the lab is gone, and goes on when it is back', async () => {
  town();
  for (const [whileGone, failure] of [[() => press('Zoom in'), '.map-note'], [() => follow('Map'), '.page .notice']]) {
    await open('#/town/map');
    await middleIs(COLOURS.dug);
    await stopLab();
    await see('#banner', 'does not answer');
    await whileGone();
    await see(failure, 'does not answer');
    await screenshot('gone');
    await startLab();
    await middleIs(COLOURS.dug);
    await see('.alarms');
    await gone('body', 'does not answer');
  }
});
