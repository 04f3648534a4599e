// The controls above the map.

import { button, field, fill, h } from './dom.js';
import { dimensionName } from './format.js';
import { goToForm } from './go-to.js';
import { COLOURINGS } from './map-address.js';
import { HIGHEST, toBlock } from './viewport.js';

export function toolbar(map) {
  const { stage } = map;
  const { settings } = stage;
  function change(changes) {
    Object.assign(settings, changes);
    stage.refresh();
    map.remember();
  }
  const colouring = h('select', { onchange: () => change({ colouring: colouring.value }) },
    COLOURINGS.map((name) => h('option', { selected: name === settings.colouring }, name)));
  const maxY = h('input.short', { type: 'number', placeholder: 'sky', step: 1, value: settings.maxY === HIGHEST ? '' : settings.maxY });
  maxY.oninput = () => change({ maxY: maxY.value === '' ? HIGHEST : toBlock(maxY.valueAsNumber) });
  const dimension = h('select', { ariaLabel: 'Dimension', hidden: true, onchange: () => map.open(Number(dimension.value)) });
  const select = button('Select area', () => setSelecting(select.ariaPressed !== 'true'));
  select.title = 'Or hold Shift and drag';

  function setSelecting(on) {
    select.ariaPressed = String(on);
    stage.element.classList.toggle('selecting', on);
  }

  function showDimensions(ids) {
    const all = [...new Set([...ids, stage.view.dimension])];
    fill(dimension, all.map((id) => h('option', { value: id }, dimensionName(id))));
    Object.assign(dimension, { value: stage.view.dimension, hidden: all.length < 2 });
  }

  setSelecting(false);
  return {
    element: h('div.toolbar', goToForm(map), dimension, field('Colour by', colouring), field('Up to y', maxY), select),
    isSelecting: () => select.ariaPressed === 'true',
    setSelecting,
    showDimensions,
  };
}
