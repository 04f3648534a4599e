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

function backupRow(backup) {
  const { name, revision, reason, label, onTimeline } = backup;
  const remarks = [REASONS[reason], label && `“${label}”`, !onTimeline && 'undone by a restore'].filter(Boolean);
  return fold(name, '.backup',
    [h('strong', time(backup.time)), h('span', `revision ${number(revision)} · ${size(backup.bytes)}`), h('span.faint', remarks.join(', '))],
    h('p.hint', 'To return to it, stop the game and run this. The present world is set aside.'),
    command(backup.command));
}

/** Backups are overdue when the world has been played for two days without one. */
function standing(backups, info) {
  const newest = backups.find((backup) => backup.onTimeline) ?? backups[0];
  const behind = Math.max(0, (info?.revision ?? 0) - newest.revision);
  const isOverdue = behind > 0 && Date.parse(info.lastSaved) - Date.parse(newest.time) > 2 * DAY_MILLIS;
  return h(isOverdue ? 'p.notice' : 'p.notice.good', 'The newest backup was taken ', age(newest.time),
    !info ? '.' : behind === 0 ? ', and holds the present revision.' : `, ${count(behind, 'revision')} before the present.`,
    isOverdue && ' The world has been played for over two days since, so backups may be failing.');
}

function own({ backups, command: take, info }) {
  if (backups.length === 0) return [h('p.notice', 'There is no backup yet. To take one:'), command(take)];
  return [standing(backups, info), h('div', backups.map(backupRow)), h('p.hint', 'To take one now, also while the game runs:'), command(take)];
}

function archived({ uri, backups, command: text, info }, check) {
  if (uri === null) {
    return [
      h('p.faint', 'An archive holds the backups and the journal in another place, so that the world outlives its disk. '
        + 'A world does not remember where that is. If the game has one, start the lab with it:'),
      command(text),
    ];
  }
  return [
    facts([['Place', h('code', uri)]]),
    backups.length > 0 ? [standing(backups, info), h('div', backups.map(backupRow))] : h('p.notice', 'It holds no backup yet.'),
    h('p.hint', 'To rebuild its newest revision, stop the game and run this. The present world is set aside.'),
    command(text),
    h('p.hint', 'Its journal may reach further than its backups. A check downloads everything, and finds how far.'),
    button('Check the archive', check),
  ];
}

function archiveReport({ report, revision }) {
  const behind = revision - report.revision;
  return [
    checkReport(report),
    report.revision !== null && revision !== undefined && h(behind > 0 ? 'p.notice' : 'p.notice.good',
      `The archive rebuilds revision ${number(report.revision)}. `,
      behind > 0 ? `The world was ${count(behind, 'revision')} further when the check began.` : 'It lacked nothing when the check began.'),
  ];
}

export function backupsView({ slot, entry }) {
  let { info } = entry;
  const withInfo = (route) => async () => ({ ...await ask(route, { slot }), info });
  const report = panel(async () => ({ revision: info?.revision, report: await ask('verify-archive', { slot }) }), archiveReport);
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
