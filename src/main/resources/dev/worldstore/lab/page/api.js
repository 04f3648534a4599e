// Questions to the lab's server. Its routes are private to this page.

let missed = false;

/** Returns whether a question has gone unanswered since the last call. */
export function takeMissed() {
  const was = missed;
  missed = false;
  return was;
}

const parsed = (bytes) => JSON.parse(new TextDecoder().decode(bytes));

async function post(route, parameters) {
  let response, body;
  try {
    response = await fetch(`api/${route}`, {
      method: 'POST',
      headers: { 'Content-Type': 'application/json' },
      body: JSON.stringify(parameters),
    });
    body = await response.arrayBuffer();
  } catch {
    missed = true;
    throw new Error('The lab does not answer. Is “worldstore lab” still running?');
  }
  if (!response.ok) throw new Error(parsed(body).error);
  return body;
}

export async function ask(route, parameters = {}) {
  return parsed(await post(route, parameters));
}

/** Fetches a part of the map, in the layout that Picture.java describes. */
export async function askPicture(parameters) {
  const bytes = await post('picture', parameters);
  const start = 4 + new DataView(bytes).getInt32(0, true);
  const picture = parsed(bytes.slice(4, start));
  const { width, height, left, top } = picture;
  const colours = new Uint8ClampedArray(bytes, start, 4 * width * height);
  const blocks = new DataView(bytes, start + colours.length);
  picture.image = await createImageBitmap(new ImageData(colours, width, height));
  picture.blockAt = (x, z) => {
    const inside = x >= left && x < left + width && z >= top && z < top + height;
    if (picture.step > 1 || !inside) return null;
    const at = 8 * (x - left + (z - top) * width);
    const name = picture.names[blocks.getInt32(at, true)];
    return name === undefined ? null : { name, y: blocks.getInt32(at + 4, true) };
  };
  return picture;
}

/** Wraps slow work so that it runs once at a time, and once more if it was called meanwhile. */
export function oneAtATime(work) {
  let running = null;
  let again = false;
  async function run() {
    try {
      while (again) {
        again = false;
        await work();
      }
    } finally {
      running = null;
    }
  }
  return () => {
    again = true;
    return (running ??= run());
  };
}
