// Which part of the world is on the screen: a centre in blocks, and a scale in pixels a block.

export const LOWEST = -(2 ** 31);
export const HIGHEST = 2 ** 31 - 1;

const MAX_SCALE = 48;
const MIN_SCALE = 2 ** -22;
const MAX_FITTED_SCALE = 14;
const MIN_PIXELS_A_CELL = 1.5;
const MAX_CELLS = 2000;

const clamp = (value, min, max) => Math.max(min, Math.min(max, value));

export const toBlock = (value) => clamp(Math.floor(value), LOWEST, HIGHEST);

export function boxBetween(a, b, dimension) {
  return {
    dimension,
    minX: Math.min(a.x, b.x), minY: LOWEST, minZ: Math.min(a.z, b.z),
    maxX: Math.max(a.x, b.x), maxY: HIGHEST, maxZ: Math.max(a.z, b.z),
  };
}

export function middle(box) {
  return { x: toBlock((box.minX + box.maxX) / 2), z: toBlock((box.minZ + box.maxZ) / 2) };
}

export class Viewport {
  dimension = 0;
  x = 0;
  z = 0;
  scale = 4;
  width = 1;
  height = 1;

  pixelX(x) {
    return (x - this.x) * this.scale + this.width / 2;
  }

  pixelY(z) {
    return (z - this.z) * this.scale + this.height / 2;
  }

  blockAt(left, top) {
    return {
      x: toBlock(this.x + (left - this.width / 2) / this.scale),
      z: toBlock(this.z + (top - this.height / 2) / this.scale),
    };
  }

  /** Returns the box on the screen, with a margin as a share of its size. */
  box(margin = 0) {
    const corner = (share) => this.blockAt(share * this.width, share * this.height);
    return boxBetween(corner(-margin), corner(1 + margin), this.dimension);
  }

  /** Returns how many blocks a cell of the picture of a box should take. */
  step(box) {
    const span = Math.max(box.maxX - box.minX, box.maxZ - box.minZ) + 1;
    return 2 ** Math.ceil(Math.log2(Math.max(1, MIN_PIXELS_A_CELL / this.scale, span / MAX_CELLS)));
  }

  moveTo(x, z, scale = this.scale) {
    this.x = clamp(x, LOWEST, HIGHEST);
    this.z = clamp(z, LOWEST, HIGHEST);
    this.scale = clamp(scale, MIN_SCALE, MAX_SCALE);
  }

  pan(right, down) {
    this.moveTo(this.x + right / this.scale, this.z + down / this.scale);
  }

  /** Zooms so that what is under a pixel stays there. */
  zoom(factor, left = this.width / 2, top = this.height / 2) {
    this.pan(left - this.width / 2, top - this.height / 2);
    this.moveTo(this.x, this.z, this.scale * factor);
    this.pan(this.width / 2 - left, this.height / 2 - top);
  }

  fit(box, maxScale = MAX_FITTED_SCALE) {
    const fitting = Math.min(this.width / (box.maxX - box.minX + 1), this.height / (box.maxZ - box.minZ + 1));
    this.dimension = box.dimension;
    this.moveTo((box.minX + box.maxX + 1) / 2, (box.minZ + box.maxZ + 1) / 2,
      Math.min(maxScale, 0.85 * fitting));
  }
}
