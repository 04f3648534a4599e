// What rolling back a selection would do, and the command that does it.

import { ask } from './api.js';
import { button, command, empty, field, fill, form, h, loadInto } from './dom.js';
import { count, number } from './format.js';
import { LOWEST } from './viewport.js';

function tally(title, counts) {
  const line = ({ name, count: blocks }) => h('li', h('span', name), h('b', number(blocks)));
  return counts.length > 0 && [h('h2', title), h('ul.tally', counts.map(line))];
}

function outcome(preview, everything) {
  const trimmed = !preview.complete && h('p.hint', 'Edits from before the history that is kept would stay.');
  const kept = preview.kept > 0
    && h('p', `${count(preview.kept, 'block')} would stay, since a later edit does not match: `
      + `${Object.keys(preview.keptBy).slice(0, 10).join(', ')}. Add --force to restore over it.`);
  if (preview.restored === 0) return [h('p.notice', 'There is nothing to roll back.'), kept, trimmed];
  return [
    h('p.notice.good', `${count(preview.restored, 'block')} would be restored`,
      preview.records > 0 && `, with ${count(preview.records, 'attached record')}`, '.'),
    everything && h('p.notice', 'With no actor or time, this undoes all that was ever built here.'),
    kept,
    preview.recordsLeftOut > 0 && h('p', `${count(preview.recordsLeftOut, 'record')} could not come back.`),
    trimmed,
    h('h2', 'To do it, stop the game and run'),
    command(preview.command),
    tally('Comes back', preview.coming),
    tally('Goes (red on the map)', preview.going),
  ];
}

function extent(box) {
  const range = (axis) => `${axis.toLowerCase()} ${box[`min${axis}`]} to ${box[`max${axis}`]}`;
  return [range('X'), box.minY !== LOWEST && range('Y'), range('Z')].filter(Boolean).join(', ');
}

export function rollbackPanel(map) {
  const element = h('div');
  const output = h('div');
  const inputs = {
    actor: h('input', { placeholder: 'anyone', maxLength: 255 }),
    since: h('input', { placeholder: '2h, or 2024-05-01 18:30' }),
    until: h('input', { placeholder: 'now' }),
  };
  // An input drops line breaks and cannot tell “no name” from “anyone”, so a visit's actor is kept.
  let exactActor = null;
  inputs.actor.oninput = () => (exactActor = null);
  let box = null;
  let newest = null;

  function preview() {
    const filter = {
      actor: exactActor ?? (inputs.actor.value || null),
      since: inputs.since.value.trim() || null,
      until: inputs.until.value.trim() || null,
    };
    newest = filter;
    map.stage.mark({ marks: null });
    loadInto(output, async () => {
      const answer = await ask('rollback', { slot: map.slot, box, ...filter });
      if (newest === filter && element.isConnected && answer.restored > 0) map.stage.mark({ marks: answer.marks });
      return outcome(answer, Object.values(filter).every((value) => value === null));
    });
  }

  function clear() {
    Object.values(inputs).forEach((input) => (input.value = ''));
    exactActor = null;
    map.select(null);
  }

  function select(selection, visit) {
    box = selection;
    newest = null;
    if (visit) {
      Object.entries(inputs).forEach(([name, input]) => (input.value = visit[name]));
      exactActor = visit.actor;
    }
    fill(element, box
      ? [form('.filter', preview,
        h('p.faint', extent(box)),
        field('Actor', inputs.actor), field('Since', inputs.since), field('Until', inputs.until),
        h('div.row', h('button.primary', 'Preview'), button('Clear', clear))), fill(output)]
      : empty('Select an area', 'Shift-drag on the map, or pick a visit under “Activity”. The lab only shows what would happen.'));
  }

  select(null);
  return { element, select, refresh: () => box && preview() };
}
