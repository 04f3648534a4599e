// Who did what in the part of the map that is on the screen.

import { ask, oneAtATime } from './api.js';
import { button, empty, h, loadInto, swatch } from './dom.js';
import { ago, count, duration, number, shortName, time } from './format.js';

const MAX_ALARMS = 3;

/** Fewer blocks of others than this are a door left open, or a crop being picked. */
const MIN_ALARM_BLOCKS = 10;

const harm = (visit) => visit.destroyed + visit.destroyedOlder;

function deeds({ placed, removed, blocks }) {
  const parts = [placed > 0 && `placed ${number(placed)}`, removed > 0 && `removed ${number(removed)}`];
  const names = [...new Set(blocks.map(({ name }) => shortName(name)))].join(', ');
  return [parts.filter(Boolean).join(', '), names && h('span.faint', ` · ${names}`)];
}

function actions(map, visit) {
  const before = visit.firstRevision - 1;
  const seconds = (Date.parse(visit.until) - Date.parse(visit.since)) / 1000;
  const inVisit = (action) => () => {
    map.timeline.narrow(before, visit.lastRevision);
    action();
  };
  return h('div.actions',
    h('p.hint', time(visit.since), seconds >= 1 && `, for ${duration(seconds)}`),
    h('div.row',
      button('Before', inVisit(() => map.timeline.show(before)), '.small'),
      button('After', inVisit(() => map.timeline.show(visit.lastRevision)), '.small'),
      button('Replay', inVisit(() => map.timeline.play(true)), '.small'),
      button('Preview rollback', () => map.previewRollback(visit), '.small.primary')));
}

function visitRow(map, visit) {
  const owners = visit.owners.map(({ name }) => name).join(', ');
  const tone = harm(visit) >= MIN_ALARM_BLOCKS ? 'p.bad' : 'p.faint';
  const row = h('details.visit', { name: 'visit' },
    h('summary', { onclick: () => map.select(row.open ? null : visit.box, true) },
      h('header', h('strong', swatch(visit.colour), visit.actor), h('small', { title: time(visit.until) }, ago(visit.until))),
      h('p', deeds(visit)),
      visit.destroyed > 0 && h(tone, `destroyed ${count(visit.destroyed, 'block')} placed by ${owners}`),
      visit.destroyedOlder > 0 && h(tone, `destroyed ${count(visit.destroyedOlder, 'older block')}`)),
    actions(map, visit));
  row.onpointerenter = () => map.stage.mark({ pointedAt: visit.box });
  row.onpointerleave = () => map.stage.mark({ pointedAt: null });
  return row;
}

async function visits(map, box, revision) {
  const answer = await ask('activity', { slot: map.slot, box, revision });
  const trimmed = !answer.complete && h('p.hint', 'History does not go back to this world’s beginning.');
  if (answer.visits.length === 0) {
    return [empty('No edits here', 'Move the map, zoom out, or look under “Places”.'), trimmed];
  }
  const alarms = answer.visits.filter((visit) => harm(visit) >= MIN_ALARM_BLOCKS)
    .sort((a, b) => harm(b) - harm(a)).slice(0, MAX_ALARMS);
  const others = answer.visits.filter((visit) => !alarms.includes(visit));
  const rest = h('div', answer.older === null
    ? trimmed
    : h('div.more', button('Show older', () => loadInto(rest, () => visits(map, box, answer.older)))));
  return [
    alarms.length > 0 && [h('h2', 'Destroyed the most'), h('div.alarms', alarms.map((visit) => visitRow(map, visit)))],
    others.length > 0 && [h('h2', revision === null ? 'Latest in this view' : 'Earlier'), others.map((visit) => visitRow(map, visit))],
    rest,
  ];
}

export function activityPanel(map) {
  const element = h('div');
  const refresh = oneAtATime(() => loadInto(element, () => visits(map, map.stage.view.box(), null)));
  const isInUse = () => element.matches(':hover') || element.querySelector('details[open]');
  return { element, refresh, changed: () => isInUse() || refresh() };
}
