// A game's picture of a world or of a save point.

import { fill, h } from './dom.js';

/** Takes the picture in Base64. It is drawn only if the browser reads its format. */
export function thumbnail(base64, label) {
  const holder = h('div.thumbnail');
  createImageBitmap(new Blob([Uint8Array.from(atob(base64), (c) => c.charCodeAt(0))])).then((image) => {
    const canvas = h('canvas', { width: image.width, height: image.height, role: 'img', ariaLabel: label });
    canvas.getContext('2d').drawImage(image, 0, 0);
    fill(holder, canvas);
  }, () => fill(holder, h('small', base64 ? 'The browser cannot read this picture' : 'No picture')));
  return holder;
}
