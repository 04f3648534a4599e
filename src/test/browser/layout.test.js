// Every view on a phone, in a narrow window and in a wide one, and the two themes.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { idle, middleIs, open, page, screenshot, see } from './harness.js';
import { demo } from './worlds.js';

/** A name for the screenshot, an address, and something that shows once the view is drawn. */
const VIEWS = [
  ['map', 'map', '.visit'],
  ['map-block', 'map?x=28&y=67&z=0', '.panel .edit'],
  ['map-rollback', 'map?panel=rollback&actor=mallory', '.panel .coming'],
  ['items', 'items?actor=eve&preview=true', '.command'],
  ['players', 'players', '.inventory'],
  ['records', 'records', '.record'],
  ['record', 'records?type=player&id=eve', '.version'],
  ['sql', 'sql', '.result'],
  ['overview', 'overview', '.sizes'],
  ['points', 'points', '.point canvas'],
  ['backups', 'backups', '.backup'],
  ['drill', 'drill', '.options'],
];

/** Returns what sticks out of the window or of its card. Only a query's result may scroll sideways. */
function overflowing() {
  return [...document.querySelectorAll('body *:not(.result *)')]
    .filter((element) => element.checkVisibility())
    .filter((element) => {
      const edge = element.parentElement.closest('.card')?.getBoundingClientRect().right ?? innerWidth;
      return element.getBoundingClientRect().right > Math.min(edge, innerWidth) + 1;
    })
    .map((element) => `${element.tagName}.${element.className}`);
}

for (const [width, colorScheme] of [[390, 'light'], [1000, 'dark'], [1400, 'light']]) {
  test(`at ${width} pixels every view fits, and names its world`, async () => {
    demo();
    await open('#/demo/drill', { width, colorScheme });
    for (const [name, address, selector] of VIEWS) {
      await page.evaluate((hash) => (location.hash = hash), `#/demo/${address}`);
      await see(selector);
      if (name.startsWith('map-')) await page.locator('.tabs[role="tablist"]').evaluate((tabs) => tabs.scrollIntoView());
      await screenshot(`demo-${name}-${width}`);
      assert.deepEqual(await page.evaluate(overflowing), [], name);
      assert.ok(await page.locator('#name').evaluate((h1) => h1.clientWidth > 0 && h1.scrollWidth <= h1.clientWidth), name);
    }
  });
}

test('on a phone a record takes the whole width, and a menu leads to the other worlds', async () => {
  demo();
  await open('#/demo/records', { width: 390 });
  await see('.record', 'glass × 16');
  assert.ok((await page.locator('.record .glimpse').first().boundingBox()).width > 300);
  assert.equal(await page.getByRole('combobox', { name: 'World' }).inputValue(), 'demo');
});

test('the page and the map follow the system’s theme at once', async () => {
  demo();
  await open('#/demo/map?x=5001&z=5001');
  await idle();
  for (const [colorScheme, paper, ground] of [['dark', 'rgb(20, 24, 29)', 0x20272e], ['light', 'rgb(244, 246, 248)', 0xdde3dc]]) {
    await page.emulateMedia({ colorScheme });
    await middleIs(ground);
    assert.equal(await page.evaluate(() => getComputedStyle(document.body).backgroundColor), paper);
  }
});
