// Builds elements. Text only ever becomes a text node, so nothing in a save can become markup.

import { ago, time } from './format.js';

const CONTROLS = /[\0-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]/g;

function visible(text) {
  return text.replace(CONTROLS, (c) => `\\u${c.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

/** Replaces an element's children. Lists are flattened; null, undefined and false are left out. */
export function fill(element, ...children) {
  const shown = children.flat(Infinity).filter((child) => child != null && child !== false);
  element.replaceChildren(...shown.map((c) => (c instanceof Node ? c : visible(String(c)))));
  return element;
}

/** Makes an element: h('a.small', { href }, 'text'). The properties may be left out. */
export function h(tagAndClasses, ...rest) {
  const [tag, ...classes] = tagAndClasses.split('.');
  const element = document.createElement(tag);
  element.classList.add(...classes);
  if (rest[0]?.constructor === Object) Object.assign(element, rest.shift());
  return fill(element, rest);
}

export function button(label, onclick, classes = '') {
  return h(`button${classes}`, { type: 'button', onclick }, label);
}

export function field(label, input) {
  return h('label.field', h('span', label), input);
}

export function form(classes, submit, ...children) {
  const onsubmit = (event) => {
    event.preventDefault();
    submit();
  };
  return h(`form${classes}`, { onsubmit }, children);
}

export function swatch(colour) {
  const element = h('span.swatch');
  element.style.background = colour ?? 'transparent';
  return element;
}

export function bar(share, classes = '') {
  const filled = h('span');
  filled.style.width = `${100 * Math.max(0, Math.min(1, share))}%`;
  return h(`span.bar${classes}`, filled);
}

export function card(title, ...children) {
  return h('section.card', h('h2', title), children);
}

/** Lists [label, value] pairs, but for those without a value. */
export function facts(pairs) {
  const known = pairs.filter(([, value]) => value != null && value !== '');
  return h('dl', known.map(([label, value]) => [h('dt', label), h('dd', value)]));
}

/** Each cell knows its column, for a narrow screen on which the rows are stacked. */
export function table(columns, rows, classes = '') {
  function cell(value, i) {
    const element = value instanceof HTMLTableCellElement ? value : h('td', value);
    element.dataset.column = columns[i];
    return element;
  }
  return h(`table${classes}`,
    h('thead', h('tr', columns.map((name) => h('th', name)))),
    h('tbody', rows.map((row) => h('tr', row.map(cell)))));
}

/** Something to unfold. By its key it stays open when its panel is drawn again. */
export function fold(key, classes, summary, ...children) {
  const element = h(`details${classes}`, h('summary', summary), children);
  element.dataset.key = key;
  return element;
}

export function checkbox(label, checked, changed) {
  return h('label.check', h('input', { type: 'checkbox', checked, onchange: (event) => changed(event.target.checked) }), label);
}

/** A time such as “5 minutes ago”, which `updateAges` keeps true. */
export const age = (iso) => h('time', { dateTime: iso, title: time(iso) }, ago(iso));

export function updateAges() {
  for (const element of document.querySelectorAll('time')) {
    if (element.textContent !== ago(element.dateTime)) fill(element, ago(element.dateTime));
  }
}

export function empty(title, ...advice) {
  return h('div.empty', h('strong', title), h('p', advice));
}

export function problem(message) {
  return h('p.notice.bad', { role: 'alert' }, message);
}

export function command(text) {
  const copy = button('Copy', async () => {
    await navigator.clipboard.writeText(text);
    fill(copy, 'Copied');
  }, '.small');
  // Lines break between words, not at the hyphens of an option or a date.
  const words = text.split(/( )/).map((word) => (word === ' ' ? word : h('span', word)));
  return h('div.command', h('code', words), copy);
}
