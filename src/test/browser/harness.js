// One lab and one headless Chromium for all the tests. They wait for what they expect, never for a time.

import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, rmSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { after, afterEach, before } from 'node:test';
import { chromium } from 'playwright-core';
import { ARCHIVE, inProject, ROOT, SAVES, WORLDSTORE } from './worlds.js';

const SCREENSHOTS = inProject('target/screenshots');
const PATIENCE_MILLIS = 60_000;
const QUIET = ['--disable-gpu', '--disable-quic', '--no-first-run', '--disable-background-networking',
  '--disable-component-update', '--disable-sync'];

/** Script errors, breaches of the page's policy, and requests to anywhere else. */
const faults = [];
let browser, lab, url;

export let page;

/** Starts the lab; after a stop, on the port that it had. */
export async function startLab() {
  const port = url ? new URL(url).port : '0';
  lab = spawn(WORLDSTORE, ['lab', SAVES, '--port', port, '--archive', `safe=${ARCHIVE}`], { stdio: ['ignore', 'pipe', 'inherit'] });
  for await (url of createInterface(lab.stdout)) return;
  throw new Error('The lab did not start');
}

export async function stopLab() {
  if (lab?.kill()) await once(lab, 'exit');
}

async function startBrowser() {
  const executablePath = process.env.CHROMIUM ?? execFileSync('sh', ['-c', 'command -v chromium'], { encoding: 'utf8' }).trim();
  browser = await chromium.launch({ executablePath, args: QUIET, timeout: PATIENCE_MILLIS });
  page = await browser.newPage();
  page.setDefaultTimeout(PATIENCE_MILLIS);
  page.on('pageerror', (error) => faults.push(error.stack));
  page.on('console', (line) => /Content Security Policy|Trusted/.test(line.text()) && faults.push(line.text()));
  page.on('request', (request) => request.url().includes(url) || faults.push(`Asked for ${request.url()}`));
}

before(() => {
  mkdirSync(SCREENSHOTS, { recursive: true });
  return Promise.all([startLab(), startBrowser()]);
});

afterEach(() => assert.deepEqual(faults.splice(0), []));

after(async () => {
  await browser?.close();
  await stopLab();
  rmSync(ROOT, { recursive: true, force: true });
});

export async function open(address, { width = 1400, colorScheme = 'light' } = {}) {
  await page.goto('about:blank');
  await page.setViewportSize({ width, height: 820 });
  await page.emulateMedia({ colorScheme });
  await page.goto(url + address);
}

export const see = (selector, hasText) => page.locator(selector, { hasText }).first().waitFor();

export const gone = (selector, hasText) => page.locator(selector, { hasText }).first().waitFor({ state: 'hidden' });

export const click = (selector, hasText) => page.locator(selector, { hasText }).first().click();

export const press = (name) => page.getByRole('button', { name, exact: true }).first().click();

export const follow = (name) => page.getByRole('link', { name, exact: true }).first().click();

export const valueOf = (label) => page.getByLabel(label).inputValue();

export async function enter(label, text) {
  await page.getByLabel(label).fill(text);
  await page.keyboard.press('Enter');
}

export const idle = () => page.locator('[aria-busy="true"]').first().waitFor({ state: 'detached' });

/** Returns the first command that the page offers. */
export const offered = () => page.locator('.command code:visible').first().textContent();

/** Waits until the map has about a colour, just off its middle, where a grid line may run. */
export function middleIs(rgb) {
  return page.waitForFunction((wanted) => {
    const canvas = document.querySelector('.stage canvas');
    const pixel = canvas?.getContext('2d').getImageData(canvas.width / 2 + 1, canvas.height / 2 + 1, 1, 1).data;
    return pixel && [16, 8, 0].every((shift, i) => Math.abs(pixel[i] - ((wanted >> shift) & 255)) < 10);
  }, rgb);
}

export async function screenshot(name) {
  await idle();
  await page.screenshot({ path: `${SCREENSHOTS}/${name}.png` });
}
