// Draws the map: the grid, the picture from the server, and what is marked on it.

const CHUNK = 16;
const MIN_TICK_GAP = 110;

/** Returns one of the colours of theme.css. */
const themed = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);

function ticks(min, max, scale) {
  const decade = 10 ** Math.floor(Math.log10(MIN_TICK_GAP / scale));
  const every = [1, 2, 5, 10].map((n) => n * decade).find((gap) => gap * scale >= MIN_TICK_GAP);
  const first = Math.ceil(min / every);
  return Array.from({ length: Math.floor(max / every) - first + 1 }, (_, i) => (first + i) * every);
}

function label(pen, text, left, top) {
  pen.fillStyle = themed('veil');
  pen.fillRect(left - 3, top - 11, pen.measureText(text).width + 6, 15);
  pen.fillStyle = themed('faint');
  pen.fillText(text, left, top);
}

function grid(pen, view) {
  const box = view.box();
  pen.font = '11px system-ui, sans-serif';
  for (const x of ticks(box.minX, box.maxX, view.scale)) {
    pen.fillStyle = themed('grid');
    pen.fillRect(Math.round(view.pixelX(x)), 0, 1, view.height);
    label(pen, `x ${x}`, Math.round(view.pixelX(x)) + 4, 12);
  }
  for (const z of ticks(box.minZ, box.maxZ, view.scale)) {
    const top = Math.round(view.pixelY(z));
    pen.fillStyle = themed('grid');
    pen.fillRect(0, top, view.width, 1);
    if (top > 16) label(pen, `z ${z}`, 4, top + 12);
  }
}

function outline(pen, view, box, colour, dashes) {
  const inView = (pixel) => Math.max(-10, Math.min(pixel, view.width + view.height));
  const [left, top] = [inView(view.pixelX(box.minX)) - 2, inView(view.pixelY(box.minZ)) - 2];
  const [right, bottom] = [inView(view.pixelX(box.maxX + 1)) + 2, inView(view.pixelY(box.maxZ + 1)) + 2];
  for (const [style, width, pattern] of [['#000a', 4, []], [colour, 2, dashes]]) {
    pen.strokeStyle = style;
    pen.lineWidth = width;
    pen.setLineDash(pattern);
    pen.strokeRect(left, top, right - left, bottom - top);
  }
}

function cross(path, left, top, side) {
  path.moveTo(left, top);
  path.lineTo(left + side, top + side);
  path.moveTo(left + side, top);
  path.lineTo(left, top + side);
}

function strokeInRed(pen, path, side) {
  pen.setLineDash([]);
  pen.lineWidth = Math.max(1, Math.min(3, side / 8));
  pen.strokeStyle = themed('bad');
  pen.stroke(path);
}

/** Fades the map. Blocks that a rollback brings back have their colours; those that go, a cross. */
function preview(pen, view, marks) {
  pen.globalAlpha = 0.65;
  pen.fillStyle = themed('ground');
  pen.fillRect(0, 0, view.width, view.height);
  pen.globalAlpha = 1;
  const side = Math.max(2, Math.ceil(view.scale));
  const crosses = new Path2D();
  const { minX, maxX, minZ, maxZ } = view.box();
  const seen = marks.filter(({ dimension, x, z }) => dimension === view.dimension && x >= minX && x <= maxX && z >= minZ && z <= maxZ);
  const heights = side > 3 && new Map(seen.map(({ x, y, z }) => [`${x} ${z}`, y]));
  for (const { x, y, z, colour } of seen) {
    const [left, top] = [Math.round(view.pixelX(x)), Math.round(view.pixelY(z))];
    if (colour) {
      pen.fillStyle = colour;
      pen.fillRect(left, top, side, side);
      const rise = heights && 2 * y - (heights.get(`${x - 1} ${z}`) ?? y) - (heights.get(`${x} ${z - 1}`) ?? y);
      pen.fillStyle = rise > 0 ? '#ffffff24' : '#00000024';
      if (rise) pen.fillRect(left, top, side, side);
    } else {
      cross(crosses, left, top, side);
    }
  }
  strokeInRed(pen, crosses, side);
}

function damage(pen, view, chunks) {
  const side = Math.max(6, CHUNK * view.scale);
  const crosses = new Path2D();
  for (const { x, z } of chunks) {
    const [left, top] = [view.pixelX(CHUNK * x), view.pixelY(CHUNK * z)];
    crosses.rect(left, top, side, side);
    cross(crosses, left, top, side);
  }
  strokeInRed(pen, crosses, side);
}

export function paint(canvas, view, { picture, marks, selection, pointedAt, block }) {
  const pen = canvas.getContext('2d');
  const density = canvas.width / view.width;
  pen.setTransform(density, 0, 0, density, 0, 0);
  pen.fillStyle = themed('ground');
  pen.fillRect(0, 0, view.width, view.height);
  if (picture?.dimension === view.dimension) {
    const cell = picture.step * view.scale;
    pen.imageSmoothingEnabled = cell < 1;
    pen.drawImage(picture.image,
      view.pixelX(picture.left), view.pixelY(picture.top), picture.width * cell, picture.height * cell);
    damage(pen, view, picture.damaged);
  }
  if (marks) preview(pen, view, marks);
  grid(pen, view);
  if (pointedAt) outline(pen, view, pointedAt, '#ffffffcc', [3, 3]);
  if (selection?.dimension === view.dimension) outline(pen, view, selection, '#ffc857', [7, 4]);
  if (block) outline(pen, view, { minX: block.x, maxX: block.x, minZ: block.z, maxZ: block.z }, '#fff', []);
}
