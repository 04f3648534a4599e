// What a rollback would do, in words, and the command that does it.

import { recordAnchor } from './contents.js';
import { command, h } from './dom.js';
import { amount, count, listed, number, shortName } from './format.js';

const MAX_ACTORS = 10;

/** Why items cannot go back: what follows the record's name, around the items. */
const SHORTFALLS = {
  SPENT: (items) => ` no longer has ${items}.`,
  FULL: (items) => ` has no room for ${items}, which stay where they are.`,
  GONE: (items) => ` is gone, so ${items} stay where they are.`,
  USED_UP: (items) => ` lost ${items} that no record got.`,
  NO_SOURCE: (items) => ` keeps ${items} that came from no record.`,
  REMOVED: (items) => ` goes with its block, and still holds ${items}.`,
  PICKED_UP: (items) => ` may have picked up ${items} from a broken chest, which comes back without them.`,
};

function tally(title, counts, classes) {
  const line = ({ name, count: blocks }) => h('li', h('span', { title: name }, shortName(name)), h('b', number(blocks)));
  return counts.length > 0 && [h('h2', title), h(`ul.tally${classes}`, counts.map(line))];
}

function shortfalls(slot, preview) {
  const line = ({ reason, key, item, count: n }) =>
    h('li', recordAnchor(slot, key), SHORTFALLS[reason](amount(item, n)));
  return preview.shortfalls.length > 0 && [
    h('h2', 'Items that cannot go back'),
    h('ul.problems', preview.shortfalls.map(line), preview.moreShortfalls > 0 && h('li', `and ${number(preview.moreShortfalls)} more`)),
  ];
}

function headline({ restored, records, items }) {
  const blocks = restored > 0 && `${count(restored, 'block')} would be restored${records > 0 ? `, with ${count(records, 'attached record')}` : ''}.`;
  return [blocks, items > 0 && `${count(items, 'item')} would be returned.`].filter(Boolean).join(' ');
}

function caveats(preview) {
  const actors = (counts) => listed(Object.keys(counts).slice(0, MAX_ACTORS));
  return [
    preview.kept > 0 && `${count(preview.kept, 'block')} would stay, because of later edits by ${actors(preview.keptBy)}.`,
    Object.keys(preview.overwrittenBy).length > 0 && `Later edits by ${actors(preview.overwrittenBy)} would be undone too.`,
    preview.leftItemMoves && 'These changes also moved items, which would stay where they are.',
    preview.recordsLeftOut > 0 && `${count(preview.recordsLeftOut, 'record')} could not come back.`,
    !preview.complete && 'Edits from before the history that is kept would stay.',
  ].filter(Boolean).map((text) => h('p.caveat', text));
}

export function outcome(slot, preview, { actor, since, until }) {
  if (!headline(preview)) {
    return [h('p.notice', 'There is nothing to roll back.'), caveats({ ...preview, leftItemMoves: false }), shortfalls(slot, preview)];
  }
  return [
    h('p.notice.good', headline(preview)),
    actor == null && !since && !until && h('p.notice', 'With no actor or time, this undoes all that was ever built here.'),
    caveats(preview),
    h('h2', 'To do it, stop the game and run'),
    command(preview.command),
    tally('Comes back', preview.coming, '.coming'),
    tally('Goes', preview.going, '.going'),
    shortfalls(slot, preview),
  ];
}
