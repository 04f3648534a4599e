// Draws the map: the grid, the picture from the server, and what is marked on it.

const GROUND = '#20272e';
const MARK = '#ffc857';
const MIN_TICK_GAP = 110;

function ticks(min, max, scale) {
  const decade = 10 ** Math.floor(Math.log10(MIN_TICK_GAP / scale));
  const every = [1, 2, 5, 10].map((n) => n * decade).find((gap) => gap * scale >= MIN_TICK_GAP);
  const first = Math.ceil(min / every);
  return Array.from({ length: Math.floor(max / every) - first + 1 }, (_, i) => (first + i) * every);
}

function label(pen, text, left, top) {
  pen.fillStyle = '#14181dcc';
  pen.fillRect(left - 3, top - 11, pen.measureText(text).width + 6, 15);
  pen.fillStyle = '#c3ccd5';
  pen.fillText(text, left, top);
}

function grid(pen, view) {
  const box = view.box();
  pen.font = '11px system-ui, sans-serif';
  for (const x of ticks(box.minX, box.maxX, view.scale)) {
    pen.fillStyle = '#ffffff12';
    pen.fillRect(Math.round(view.pixelX(x)), 0, 1, view.height);
    label(pen, `x ${x}`, Math.round(view.pixelX(x)) + 4, 12);
  }
  for (const z of ticks(box.minZ, box.maxZ, view.scale)) {
    const top = Math.round(view.pixelY(z));
    pen.fillStyle = '#ffffff12';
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

/** Dims the map, and shows the blocks that a rollback brings back in their colours. */
function preview(pen, view, marks) {
  pen.fillStyle = '#14181d99';
  pen.fillRect(0, 0, view.width, view.height);
  const side = Math.max(2, Math.ceil(view.scale));
  for (const { x, z, colour } of marks) {
    pen.fillStyle = colour ?? '#ff5d6ca0';
    pen.fillRect(Math.round(view.pixelX(x)), Math.round(view.pixelY(z)), side, side);
  }
}

export function paint(canvas, view, { picture, marks, selection, pointedAt, block }) {
  const pen = canvas.getContext('2d');
  const density = canvas.width / view.width;
  pen.setTransform(density, 0, 0, density, 0, 0);
  pen.fillStyle = GROUND;
  pen.fillRect(0, 0, view.width, view.height);
  if (picture?.dimension === view.dimension) {
    const cell = picture.step * view.scale;
    pen.imageSmoothingEnabled = cell < 1;
    pen.drawImage(picture.image,
      view.pixelX(picture.left), view.pixelY(picture.top), picture.width * cell, picture.height * cell);
  }
  if (marks) preview(pen, view, marks);
  grid(pen, view);
  if (pointedAt) outline(pen, view, pointedAt, '#ffffffaa', [3, 3]);
  if (selection) outline(pen, view, selection, MARK, [7, 4]);
  if (block) outline(pen, view, { minX: block.x, maxX: block.x, minZ: block.z, maxZ: block.z }, '#fff', []);
}
