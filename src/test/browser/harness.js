// Runs the command line and a headless Chromium. The tests wait for what they expect, never for a time.

import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { chromium } from 'playwright-core';

const inProject = (path) => fileURLToPath(new URL(`../../../${path}`, import.meta.url));

export const WORLDSTORE = process.env.WORLDSTORE ?? inProject('bin/worldstore');
export const SHARED = inProject('../shared/data');

const SCREENSHOTS = inProject('target/screenshots');
const PATIENCE_MILLIS = 120_000;
const QUIET = ['--disable-gpu', '--disable-quic', '--no-first-run', '--disable-background-networking',
  '--disable-component-update', '--disable-sync'];

export function worldstore(args, input) {
  return execFileSync(WORLDSTORE, args, { input, encoding: 'utf8', stdio: 'pipe' });
}

export async function startLab(folder) {
  const child = spawn(WORLDSTORE, ['lab', folder, '--port', '0'], { stdio: ['ignore', 'pipe', 'inherit'] });
  const ended = once(child, 'exit');
  const stop = () => {
    child.kill();
    return ended;
  };
  for await (const url of createInterface(child.stdout)) return { url, stop };
  throw new Error('The lab did not start');
}

/** `faults` collects script errors, breaches of the page's policy, and requests to anywhere else. */
export async function startBrowser(url) {
  const executablePath = process.env.CHROMIUM ?? execFileSync('sh', ['-c', 'command -v chromium'], { encoding: 'utf8' }).trim();
  const browser = await chromium.launch({ executablePath, args: QUIET, timeout: PATIENCE_MILLIS });
  const page = await browser.newPage({ viewport: { width: 1400, height: 820 } });
  page.setDefaultTimeout(PATIENCE_MILLIS);
  const faults = [];
  page.on('pageerror', (error) => faults.push(error.stack));
  page.on('console', (line) => /Content Security Policy|Trusted/.test(line.text()) && faults.push(line.text()));
  page.on('request', (request) => request.url().includes(url) || faults.push(`Asked for ${request.url()}`));
  mkdirSync(SCREENSHOTS, { recursive: true });
  const see = (selector, hasText) => page.locator(selector, { hasText }).first().waitFor();
  return {
    page,
    faults,
    see,
    close: () => browser.close(),
    press: (name) => page.getByRole('button', { name, exact: true }).first().click(),
    async open(address) {
      await page.goto('about:blank');
      await page.goto(url + address);
    },
    async screenshot(name) {
      await page.locator('[aria-busy="true"]').first().waitFor({ state: 'detached' });
      await page.screenshot({ path: `${SCREENSHOTS}/${name}.png` });
    },
  };
}
