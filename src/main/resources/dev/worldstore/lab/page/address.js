// The page's address, #/SLOT/VIEW?PARAMETERS, so that every view can be bookmarked.

export function link(slot, view, parameters = {}) {
  const query = String(new URLSearchParams(parameters));
  return `#/${encodeURIComponent(slot)}/${view}${query && `?${query}`}`;
}

export function mapLink(slot, { dimension, x, y, z }) {
  const at = { dimension, x: Math.floor(x), y: Math.floor(y), z: Math.floor(z) };
  return link(slot, 'map', at);
}

/** An address that was typed by hand may hold a lone percent sign. */
function decoded(text) {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

export function currentAddress() {
  const [path, query] = location.hash.slice(2).split('?');
  const [slot, view] = path.split('/');
  return { slot: decoded(slot), view, parameters: Object.fromEntries(new URLSearchParams(query)) };
}
