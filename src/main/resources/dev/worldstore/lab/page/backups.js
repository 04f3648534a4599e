// The backups on a world's own disk, and its archive elsewhere.

import { ask } from './api.js';
import { age, button, card, command, facts, fold, h } from './dom.js';
import { count, number, size, time } from './format.js';
import { checkReport } from './health.js';
import { panel } from './panel.js';

const DAY_MILLIS = 86_400_000;

const REASONS = {
  manual: 'Taken by hand',
  automatic: 'Taken while the game ran',
  close: 'Taken on closing',
  base: 'A base for the journal',
  upgrade: 'Taken before an upgrade',
};

/** What is wrong with a copy that is not simply an earlier state of the world. */
const MISMATCHES = {
  AHEAD: 'That is further than the world is. Either a restore has taken the world back, or another world or copy saved it.',
  OTHER_TIMELINE: 'That is not the world’s present timeline, so it lacks what has been played since the two parted.',
  OTHER_WORLD: 'That is another world, so this one cannot be restored from there.',
  UNKNOWN: 'The world has no trace of it, so it is either very old or from another world or copy.',
};

function backupRow(backup) {
  const { name, revision, reason, label, onTimeline, mustFetch } = backup;
  const remarks = [REASONS[reason], label && `“${label}”`, !onTimeline && 'undone by a restore'].filter(Boolean);
  return fold(name, '.backup',
    [h('strong', time(backup.time)), h('span', `revision ${number(revision)} · ${size(backup.bytes)}`), h('span.faint', remarks.join(', '))],
    mustFetch && h('p.hint', 'First copy ', h('code', `backups/${name}`), ' from the archive to the same path in the world’s folder.'),
    h('p.hint', 'To return to it, stop the game and run this. The present world is set aside.'),
    command(backup.command));
}

/** Backups are overdue when the world has been played for two days without one. */
function newest({ relation, revision, time: taken, behind }, info) {
  const opening = ['The newest backup was taken ', age(taken)];
  if (MISMATCHES[relation]) return h('p.notice.bad', opening, `, and holds revision ${number(revision)}. ${MISMATCHES[relation]}`);
  const isOverdue = behind > 0 && Date.parse(info?.lastSaved) - Date.parse(taken) > 2 * DAY_MILLIS;
  return h(isOverdue ? 'p.notice' : 'p.notice.good', opening,
    behind === null ? '.' : behind === 0 ? ', and holds the present revision.' : `, ${count(behind, 'revision')} before the present.`,
    isOverdue && ' The world has been played for over two days since, so backups may be failing.');
}

function own({ backups, standing, command: take, info }) {
  if (backups.length === 0) return [h('p.notice', 'There is no backup yet. To take one:'), command(take)];
  const notice = backups.some((backup) => backup.onTimeline)
    ? newest(standing, info)
    : h('p.notice', 'A restore has undone every backup, so the present timeline has none.');
  return [notice, h('div', backups.map(backupRow)), h('p.hint', 'To take one now, also while the game runs:'), command(take)];
}

function archived({ uri, backups, standing, command: text, info }, check) {
  if (uri === null) {
    return [
      h('p.faint', 'An archive holds the backups and the journal in another place, so that the world outlives its disk. '
        + 'A world does not remember where that is. If the game has one, start the lab with it:'),
      command(text),
    ];
  }
  return [
    facts([['Place', h('code', uri)]]),
    backups.length > 0 ? [newest(standing, info), h('div', backups.map(backupRow))] : h('p.notice', 'It holds no backup yet.'),
    h('p.hint', 'To rebuild its newest revision, stop the game and run this. The present world is set aside.'),
    command(text),
    h('p.hint', 'Its journal may reach further than its backups. A check downloads everything, and finds how far.'),
    button('Check the archive', check),
  ];
}

function reach({ relation, revision, behind }) {
  const opening = `The archive rebuilds revision ${number(revision)}. `;
  if (MISMATCHES[relation]) return h('p.notice.bad', opening, MISMATCHES[relation]);
  return behind > 0
    ? h('p.notice', opening, `The world was ${count(behind, 'revision')} further when the check began.`)
    : h('p.notice.good', opening, 'It lacked nothing when the check began.');
}

export function backupsView({ slot, entry }) {
  let { info } = entry;
  const withInfo = (route) => async () => ({ ...await ask(route, { slot }), info });
  const report = panel(() => ask('verify-archive', { slot }), ({ check, standing }) => [standing && reach(standing), checkReport(check)]);
  const local = panel(withInfo('backups'), (answer) => h('div.stack', own(answer)));
  const archive = panel(withInfo('archive'), (answer) => h('div.stack', archived(answer, report.refresh)));

  /** Each look at an archive is a request that may cost money, so a busy world does not hasten it. */
  function poll(now) {
    ({ info } = now);
    local.refresh();
    archive.refresh();
  }

  function changed(now) {
    ({ info } = now);
    local.refresh();
  }

  poll(entry);
  const element = h('div.page', h('div.columns', card('On this disk', local.element), card('The archive', archive.element, report.element)));
  return { element, changed, poll };
}
