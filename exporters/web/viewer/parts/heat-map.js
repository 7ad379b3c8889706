// A cell for each pair, coloured by its fit: models by size downwards, devices by memory across.

/** @import { Device, Fit, HeatMap, Model } from '../../schemas/fitgrid.js' */
/** @import { Route } from '../../views/routes.js' */
/** @import { Kind, Site, View } from '../../views/site.js' */
import { leadingTo } from '../../views/routes.js';
import { h, one } from './dom.js';
import { shortName } from './plot.js';

/** @typedef {{ models: Model[], devices: Device[], fitAt: (row: number, column: number) => Fit }} Grid */

/** @type {[model: string, device: string] | undefined} outlives a change of zoom or workload */
let pointedAt;
let repaint = () => {};
addEventListener('themechange', () => repaint());
matchMedia('(prefers-color-scheme: dark)').addEventListener('change', () => repaint());

/**
 * One pixel a pair, in the legend's colours; the style sheet stretches it.
 * @type {(canvas: HTMLCanvasElement, grid: Grid) => void}
 */
function paint(canvas, { models, devices, fitAt }) {
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d'));
  const keys = [...document.querySelectorAll('.fit-legend .fit')];
  const colours = new Map(
    keys.map((key) => [key.classList[1], getComputedStyle(key, '::before').backgroundColor]),
  );
  models.forEach((_, row) => {
    // Each run of like cells is painted to the row's end, and the next covers what is not its own.
    devices.forEach((__, column) => {
      if (column && fitAt(row, column) === fitAt(row, column - 1)) return;
      context.fillStyle = colours.get(fitAt(row, column)) ?? '';
      context.fillRect(column, row, devices.length, 1);
    });
  });
}

/** @type {(site: Site, route: Route, grid: Grid) => void} */
function drawMap(site, route, grid) {
  const { models, devices, fitAt } = grid;
  const [map, readout] = [one('#map'), one('.readout')];
  const isZoomedOut = route.query.zoom === 'out';
  map.hidden = !models.length || !devices.length;
  readout.textContent = site.t(
    map.hidden ? 'no_match' : isZoomedOut ? 'overview_hint' : 'heat_map_hint',
  );
  if (map.hidden) return;

  const canvas = /** @type {HTMLCanvasElement} */ (
    h('canvas', { width: devices.length, height: models.length })
  );
  const cursor = h('div', { class: 'cursor', hidden: '' });
  const cells = h('div', { class: 'cells' }, canvas, cursor);
  /** @type {(side: string, records: { name: string }[]) => HTMLElement} */
  const names = (side, records) =>
    h(
      'div',
      { class: `names ${side}`, 'aria-hidden': 'true' },
      ...records.map(({ name }) => h('span', { title: name }, shortName(name))),
    );
  map.classList.toggle('overview', isZoomedOut);
  map.style.cssText = `--rows: ${models.length}; --columns: ${devices.length}`;
  map.replaceChildren(
    h('div', { class: 'corner' }),
    names('top', devices),
    names('left', models),
    cells,
  );
  (repaint = () => paint(canvas, grid))();

  let row = models.findIndex(({ slug }) => slug === pointedAt?.[0]);
  let column = devices.findIndex(({ slug }) => slug === pointedAt?.[1]);

  /** @type {(toRow: number, toColumn: number) => void} */
  function moveTo(toRow, toColumn) {
    row = Math.max(0, Math.min(models.length - 1, Math.floor(toRow)));
    column = Math.max(0, Math.min(devices.length - 1, Math.floor(toColumn)));
    const [model, device, fit] = [models[row], devices[column], fitAt(row, column)];
    pointedAt = [model.slug, device.slug];
    cursor.hidden = false;
    cursor.style.cssText = `--row: ${row}; --column: ${column}`;
    readout.replaceChildren(
      h(
        'a',
        { href: site.address(leadingTo(route, 'can-run', pointedAt)) },
        site.t('pair', { model_name: model.name, hardware_name: device.name }),
      ),
      h('span', { class: `fit ${fit}` }, site.words.text('fit', fit)),
    );
  }

  // A click's position is rounded to whole pixels, so only a pointer's is used.
  let isTouch = false;
  cells.onpointermove = cells.onpointerdown = ({ clientX, clientY, pointerType }) => {
    const box = canvas.getBoundingClientRect();
    isTouch = pointerType === 'touch';
    moveTo(
      ((clientY - box.top) / box.height) * models.length,
      ((clientX - box.left) / box.width) * devices.length,
    );
  };
  // A finger cannot hover, so a tap only shows the pair, with its link.
  cells.onclick = () =>
    isZoomedOut ? one('#zoom-in').click() : isTouch || one('a', readout).click();
  map.onkeydown = (event) => {
    const step = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] }[
      event.key
    ];
    const stride = event.shiftKey ? 10 : 1;
    if (step) moveTo(row + step[0] * stride, column + step[1] * stride);
    else if (event.key === 'Enter') one('a', readout)?.click();
    else return;
    cursor.scrollIntoView({ block: 'nearest', inline: 'nearest' });
    event.preventDefault();
  };

  // It opens at the pair last pointed at, or else in the middle, where the fits change.
  const isKnown = row >= 0 && column >= 0;
  if (isKnown) moveTo(row, column);
  else [row, column] = [models.length >> 1, devices.length >> 1];
  const cell = cells.clientWidth / devices.length;
  map.scrollTo(
    column * cell - (map.clientWidth - one('.corner').clientWidth) / 2,
    row * cell - (map.clientHeight - one('.corner').clientHeight) / 2,
  );
}

/** @type {View} */
export async function heatMapView(site, route, { workload }) {
  const { vendor, segment, model, device } = route.query;
  /** @type {HeatMap} */
  const heat = await site.plainFile(`heatmaps/${workload}.json`);
  /** @type {(kind: Kind, typed?: string) => any[]} */
  const named = (kind, typed) =>
    typed ? site.names[kind].matching(typed) : site.records[kind].all;
  /** @type {Model[]} */
  const models = named('model', model).toSorted((a, b) => a.params_b - b.params_b);
  /** @type {Device[]} */
  const devices = named('hardware', device)
    .filter((each) => (!vendor || each.vendor === vendor) && (!segment || each.segment === segment))
    .sort(
      (a, b) =>
        a.memory_gib - b.memory_gib ||
        a.memory_kind.localeCompare(b.memory_kind) ||
        a.bandwidth_gb_s - b.bandwidth_gb_s,
    );
  const places = devices.map(({ slug }) => heat.hardware.indexOf(slug));
  /** @type {Grid['fitAt']} */
  const fitAt = (row, column) => heat.fits[Number(heat.models[models[row].slug][places[column]])];
  /** @param {'vendor' | 'segment'} name */
  const valuesOf = (name) =>
    [...new Set(site.hardware.all.flatMap((each) => each[name] ?? []))].sort();
  return {
    template: 'heat-map',
    facts: {
      vendors: valuesOf('vendor'),
      segments: valuesOf('segment'),
      fits: heat.fits.map((fit) => ({ fit })),
    },
    draw: () => drawMap(site, route, { models, devices, fitAt }),
  };
}
