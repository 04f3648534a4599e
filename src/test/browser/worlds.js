// The command line, and the worlds that the tests make with it.

import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const inProject = (path) => fileURLToPath(new URL(`../../../${path}`, import.meta.url));

export const WORLDSTORE = process.env.WORLDSTORE ?? inProject('bin/worldstore');
export const SHARED = inProject('../shared/data');
export const NO_DATA = !existsSync(SHARED) && `${SHARED} is absent`;
export const ROOT = mkdtempSync(join(tmpdir(), 'worldstore-lab-test-'));
export const SAVES = join(ROOT, 'saves');
export const ARCHIVE = join(ROOT, 'archive');

export const COLOURS = { bricks: 0xa8513f, dug: 0x5b4a66, grass: 0x6aa544 };

mkdirSync(SAVES);

export const world = (slot) => join(SAVES, slot);

/** These commands end before the optimising compiler would pay off. */
const SHORT_RUN = { encoding: 'utf8', stdio: 'pipe', env: { ...process.env, WORLDSTORE_OPTS: '-XX:TieredStopAtLevel=1' } };

export function worldstore(args, input) {
  return execFileSync(WORLDSTORE, args, { ...SHORT_RUN, input });
}

/** Runs a command as an admin would who pasted it into a shell. */
export function paste(command) {
  return execFileSync('bash', ['-c', `worldstore() { "$0" "$@"; }; ${command}`, WORLDSTORE], SHORT_RUN);
}

/** Returns the rows of CSV with which an actor fills a box at a time. */
export function filling(actor, time, block, [x1, y1, z1, x2 = x1, y2 = y1, z2 = z1]) {
  const range = (from, to) => Array.from({ length: to - from + 1 }, (_, i) => from + i);
  return range(x1, x2).flatMap((x) => range(y1, y2).flatMap((y) => range(z1, z2).map((z) => `${time},"${actor}",${x},${y},${z},${block}`)));
}

/** Applies such rows to a world, and creates it if need be. */
export function apply(slot, ...rows) {
  if (!existsSync(world(slot))) worldstore(['create', world(slot)]);
  worldstore(['apply', world(slot), '-'], ['time,actor,x,y,z,block', ...rows.flat()].join('\n'));
}

/** Plays the demo, unless an earlier test has. In a shorter one, a busy machine may save no house before the kill. */
export function demo() {
  if (!existsSync(world('demo'))) worldstore(['demo', '--saves', SAVES]);
}

export const VANDAL = '=1+1<img src=x onerror=alert(1)>';

/** Makes a world that no test changes: alice paves 5 × 5 blocks, and a vandal digs them up. Far off, hiker lays a trail. */
export function town() {
  const square = [998, 64, -2002, 1002, 64, -1998];
  if (existsSync(world('town'))) return;
  apply('town',
    filling('Émile', '2024-04-30T12:00Z', 'sand', [5000, 70, 5000]),
    [0, 1, 2].flatMap((i) => filling('hiker', `2024-04-30T13:0${i}Z`, 'torch', [3000 + 20 * i, 64, 0])),
    filling('alice', '2024-05-01T12:00Z', 'bricks', square),
    filling(VANDAL, '2024-05-02T03:00Z', 'air', square));
}
