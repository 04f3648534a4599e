// Who did what in the part of the map that is on the screen.

import { ask } from './api.js';
import { age, button, empty, fill, fold, h, swatch } from './dom.js';
import { count, duration, listed, number, shortName, time } from './format.js';
import { pagedPanel } from './panel.js';

const MAX_ALARMS = 3;

/** Fewer blocks of others than this are a door left open, or a crop being picked. */
const MIN_ALARM_BLOCKS = 10;

const harm = (visit) => visit.destroyed + visit.destroyedOlder;

/** On imported land every miner destroys older blocks, so harm to a known builder comes first. */
const hasVictim = (visit) => visit.destroyed >= MIN_ALARM_BLOCKS;

const worstFirst = (a, b) => hasVictim(b) - hasVictim(a) || harm(b) - harm(a);

function deeds({ placed, removed, blocks }) {
  const parts = [placed > 0 && `placed ${number(placed)}`, removed > 0 && `removed ${number(removed)}`];
  const names = [...new Set(blocks.map(({ name }) => shortName(name)))].join(', ');
  return [parts.filter(Boolean).join(', '), names && h('span.faint', ` · ${names}`)];
}

function summary(visit) {
  const owners = listed(visit.owners.map(({ name }) => name));
  const tone = harm(visit) >= MIN_ALARM_BLOCKS ? 'p.bad' : 'p.faint';
  return [
    h('header', h('strong', swatch(visit.colour), visit.actor), h('small', age(visit.extent.until))),
    h('p', deeds(visit)),
    visit.destroyed > 0 && h(tone, `destroyed ${count(visit.destroyed, 'block')} placed by ${owners}`),
    visit.destroyedOlder > 0 && h(tone, `destroyed ${count(visit.destroyedOlder, 'older block')}`),
  ];
}

function period({ since, until }) {
  const seconds = (Date.parse(until) - Date.parse(since)) / 1000;
  return [time(since), seconds >= 1 && `, for ${duration(seconds)}`];
}

/** Names a visit, or the part of it that is in view, by its ranges of revisions, x and z. */
const keyOf = (actor, { firstRevision, lastRevision, box }) => `${[firstRevision, lastRevision, box.minX, box.maxX, box.minZ, box.maxZ]}:${actor}`;

/** How much of a visit is in view changes with the map, so two keys mean one visit if they overlap. */
function isSameVisit(...keys) {
  const [one, other] = keys.map((key) => key?.match(/^([-\d,]+):(.*)/s));
  if (!one || !other || one[2] !== other[2]) return false;
  const [a, b] = [one, other].map((parts) => parts[1].split(',').map(Number));
  return [0, 2, 4].every((i) => a[i] <= b[i + 1] && b[i] <= a[i + 1]);
}

/** The list holds only what is in view, so every action first asks for the whole visit. */
function visitRow(map, visit, state) {
  const { actor, extent } = visit;
  const key = keyOf(actor, extent);
  const hint = h('p.hint', period(extent));
  const withWhole = (action) => async () => {
    try {
      const whole = await ask('visit', { slot: map.slot, actor, ...extent });
      fill(hint, period(whole), whole.edits > extent.edits && `. It goes on out of view, and has ${count(whole.edits, 'edit')} in all.`);
      action(whole);
    } catch (error) {
      map.tell(error.message, '.bad');
    }
  };
  const inTime = (label, action) => button(label, withWhole((whole) => {
    map.timeline.narrow(whole.firstRevision - 1, whole.lastRevision);
    action(whole);
  }), '.small');
  const row = fold(key, '.visit', summary(visit), h('div.actions', hint, h('div.row',
    inTime('Before', (whole) => map.timeline.show(whole.firstRevision - 1)),
    inTime('After', (whole) => map.timeline.show(whole.lastRevision)),
    inTime('Replay', () => map.timeline.play(true)),
    button('Preview rollback', withWhole(({ box, since, until }) => map.previewRollback({ box, actor, since, until })), '.small.primary'))));
  const select = withWhole((whole) => {
    if (state.unfolded !== key || map.tab !== 'activity') return;
    const { box, since, until } = whole;
    state.unfolded = keyOf(actor, whole);
    map.panels.rollback.choose({ box, actor, since, until });
    map.fit(box, true);
  });
  row.firstChild.onclick = () => {
    state.unfolded = row.open ? null : key;
    map.panels.rollback.choose({});
    map.remember();
    if (!row.open) select();
  };
  return Object.assign(row, {
    name: 'visit',
    open: isSameVisit(key, state.unfolded),
    onpointerenter: () => map.stage.mark({ pointedAt: extent.box }),
    onpointerleave: () => map.stage.mark({ pointedAt: null }),
  });
}

function visits(pages, row) {
  const all = pages.flatMap((page) => page.visits);
  const { complete, next } = pages.at(-1);
  const trimmed = !complete && next === null && h('p.hint', 'History does not go back to this world’s beginning.');
  if (all.length === 0) return [empty('No edits here', 'Move the map, zoom out, or look under “Places”.'), trimmed];
  const alarms = all.filter((visit) => harm(visit) >= MIN_ALARM_BLOCKS).sort(worstFirst).slice(0, MAX_ALARMS);
  const others = all.filter((visit) => !alarms.includes(visit));
  return [
    alarms.length > 0 && [h('h2', 'Destroyed the most'), h('div.alarms', alarms.map(row))],
    others.length > 0 && [h('h2', 'Latest in this view'), others.map(row)],
    trimmed,
  ];
}

export function activityPanel(map, unfolded) {
  const state = { unfolded, box: null };
  const list = pagedPanel(
    (revision) => ask('activity', { slot: map.slot, box: state.box, revision }),
    (pages) => visits(pages, (visit) => visitRow(map, visit, state)),
    'Show older');

  /** Takes the part of the map that is on the screen now for the next refresh. */
  function look() {
    state.box = map.stage.view.box();
    list.rewind();
  }

  return { element: list.element, refresh: list.refresh, look, unfolded: () => state.unfolded };
}
