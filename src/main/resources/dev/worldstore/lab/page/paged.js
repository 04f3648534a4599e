// A list that is searched and fetched a page at a time.

import { button, h, loadInto } from './dom.js';

const TYPING_MILLIS = 200;

/** `fetchPage({ search, after })` gives { items, next }. Returns the search box and the list. */
export function pagedList({ placeholder, fetchPage, draw, none, classes = '' }) {
  const list = h('div');
  const search = h('input.search', { type: 'search', placeholder, ariaLabel: placeholder, maxLength: 255 });

  async function page(after) {
    const { items, next } = await fetchPage({ search: search.value, after });
    if (items.length === 0 && !after) return none(search.value);
    const rest = h('div.more', next != null && button('Show more', () => loadInto(rest, () => page(next))));
    return [h(`div${classes}`, items.map(draw)), rest];
  }

  const reload = () => loadInto(list, () => page(null));
  let typing;
  search.oninput = () => {
    clearTimeout(typing);
    typing = setTimeout(reload, TYPING_MILLIS);
  };
  reload();
  return { search, list, reload };
}
