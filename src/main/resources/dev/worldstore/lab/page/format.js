// Numbers and times for people. Times are in UTC, as on the command line.

export const number = (value) => value.toLocaleString('en-US');

export const count = (value, noun) => `${number(value)} ${noun}${value === 1 ? '' : 's'}`;

export const time = (iso) => `${iso.replace('T', ' ').replace(/(\.\d+)?Z$/, '')} UTC`;

export const place = ({ x, y, z }) => [x, y, z].map(Math.floor).join(', ');

/** Joins names as a sentence does: “a, b and c”. */
export const listed = (names) => new Intl.ListFormat('en-GB').format(names);

/** Names a record. One that is attached to a block has the id @dimension:x,y,z. */
export function recordName({ type, id }, kind = type) {
  const [, dimension, at] = id.match(/^@(-?\d+):(-?\d+,-?\d+,-?\d+)$/) ?? [];
  if (!at) return `${kind} ${id}`;
  return `${kind} at ${at.replaceAll(',', ', ')}${dimension === '0' ? '' : ` (${dimensionName(dimension)})`}`;
}

export const dimensionName = (id) => ({ '-1': 'nether', 0: 'overworld', 1: 'end' })[id] ?? `dimension ${id}`;

/** Drops a block's namespace and properties. */
export const shortName = (name) => name.replace(/\[.*/s, '').replace(/.*:/s, '') || name;

export const amount = (item, n) => `${shortName(item)} × ${number(n)}`;

export function size(bytes) {
  const unit = Math.min(4, Math.floor(Math.log2(Math.max(1, bytes)) / 10));
  return unit === 0 ? `${bytes} B` : `${(bytes / 1024 ** unit).toFixed(1)} ${'KMGT'[unit - 1]}iB`;
}

const UNITS = [['year', 31557600], ['day', 86400], ['hour', 3600], ['minute', 60], ['second', 1]];

export function duration(seconds) {
  const [unit, length] = UNITS.find(([, each]) => seconds >= each) ?? UNITS.at(-1);
  return count(Math.floor(seconds / length), unit);
}

export function ago(iso) {
  const seconds = (Date.now() - Date.parse(iso)) / 1000;
  return seconds >= 60 ? `${duration(seconds)} ago` : seconds > -60 ? 'just now' : time(iso);
}

/** Indents JSON without parsing it, which would round large numbers. */
export function indented(json) {
  let depth = 0;
  const line = () => `\n${'  '.repeat(Math.max(0, Math.min(depth, 32)))}`;
  return json.replace(/"(?:\\.|[^"\\])*"?|\{\}|\[[^"{[\]]*\]|[{}[\],:]|\s+/gs, (token) => {
    if (token === '{' || token === '[') depth++;
    if (token === '}' || token === ']') depth--;
    if ('{[,'.includes(token) && token.length === 1) return token + line();
    if (token === '}' || token === ']') return line() + token;
    return token === ':' ? ': ' : token.trim();
  });
}
