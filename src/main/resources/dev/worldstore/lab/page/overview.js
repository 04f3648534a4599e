// A world's metadata, health and size; or why it does not open.

import { ask } from './api.js';
import { age, card, command, facts, fill, fold, h } from './dom.js';
import { duration, number, size, time } from './format.js';
import { STATES } from './frame.js';
import { healthCard } from './health.js';
import { panel } from './panel.js';
import { sizesPanel } from './sizes.js';
import { thumbnail } from './thumbnail.js';

const ADVICE = {
  damaged: 'To mend it from its backups, stop the game and run:',
  missing: 'It will come back here if it is restored.',
  needs_upgrade: 'The game upgrades it at its next start, as does “worldstore migrate”.',
  linked: 'A link could lead out of the folder. Start the lab on the folder where the files are.',
};

function figures(info) {
  const figure = (label, value) => h('div.figure', h('strong', value), h('span', label));
  return [
    figure('edited blocks', number(info.edits)),
    figure('stored chunks', number(info.storedChunks)),
    figure('records', number(info.records)),
    figure('operations', number(info.operations)),
    figure('on disk', size(info.bytes)),
  ];
}

function about(slot, info) {
  const metadata = Object.entries(info.metadata);
  return h('div.stack',
    facts([
      ['Slot', slot],
      ['Seed', info.seed],
      ['Generator', info.generator],
      ['Format version', info.formatVersion],
      ['Created', time(info.created)],
      ['Last saved', [time(info.lastSaved), ' (', age(info.lastSaved), ')']],
      ['Play time', duration(info.playSeconds)],
      ['Content hash', h('code', info.contentHash)],
    ]),
    fold('metadata', '', `All metadata (${metadata.length})`, facts(metadata)));
}

function unreadable({ id, state, problem, repair }) {
  const isDamaged = state === 'damaged';
  return h('div.page',
    card(STATES[state], h('p.notice.bad', problem), h('p.faint', ADVICE[state]), isDamaged && command(repair)),
    isDamaged && healthCard(id));
}

export function overviewView({ slot, entry }) {
  if (!entry.info) return { element: unreadable(entry) };
  let { info } = entry;
  let measured = null;
  const top = h('div.figures');
  const picture = panel(() => ask('thumbnail', { slot }), (base64) => base64 && thumbnail(base64, info.name));
  const world = panel(() => info, () => about(slot, info));
  const sizes = sizesPanel(slot);

  function changed(now) {
    ({ info } = now);
    fill(top, figures(info));
    world.refresh();
  }

  /** Measuring the tables reads all their pages, so it waits for the slower beat. */
  function poll(now) {
    changed(now);
    picture.refresh();
    if (measured !== info.revision || sizes.hasFailed()) sizes.refresh();
    measured = info.revision;
  }

  poll(entry);
  const element = h('div.page', top, h('div.columns',
    h('div.stack', card('World', picture.element, world.element), healthCard(slot)),
    card('Size by table', sizes.element)));
  return { element, changed, poll };
}
