// The context slider, and the plots of memory and speed. Their figures are in the page's own table.

import { all, one, svg } from './dom.js';
import { drawAxes, drawFitted, linearAxis } from './plot.js';

/** @typedef {{ label: string, tokens: number, gib: number, speed: number }} Rung */

const plotHeight = 190;

/** @returns {Rung[]} */
const rungsOnPage = () =>
  all('[data-context-fits] tbody tr').map(({ dataset: { tokens, gib, speed }, children }) => ({
    label: String(children[0].textContent),
    tokens: Number(tokens),
    gib: Number(gib),
    speed: Number(speed),
  }));

/** @param {HTMLInputElement} slider */
export const sliderTokens = (slider) => String(rungsOnPage()[slider.valueAsNumber].tokens);

/**
 * @param {HTMLElement} holder
 * @param {Rung[]} rungs
 * @param {Rung} chosen
 * @param {number} limit the memory that there is, or 0 in the plot of speed
 */
function drawLadder(holder, rungs, chosen, limit) {
  const figure = limit ? 'gib' : 'speed';
  const known = rungs.filter((rung) => rung[figure]);
  /** @type {HTMLElement} */ (holder.parentElement).hidden = !known.length;
  if (!known.length) return;
  const stride = Math.ceil((rungs.length * 44) / Math.max(holder.clientWidth - 60, 200));
  const low = rungs[0].tokens / 1.2;
  const { plot, width, x, y } = drawAxes(
    holder,
    plotHeight,
    {
      low,
      high: rungs[rungs.length - 1].tokens * 1.1,
      isLog: true,
      ticks: rungs.filter((_, at) => at % stride === 0).map(({ tokens, label }) => [tokens, label]),
    },
    linearAxis(Math.max(limit * 1.12, ...known.map((rung) => rung[figure]))),
  );
  if (limit)
    plot.append(
      svg('line', { class: 'limit', x1: x(low), x2: width - 18, y1: y(limit), y2: y(limit) }),
      svg(
        'text',
        { class: 'limit', x: x(low) + 4, y: y(limit) + (known[0].gib > limit ? 14 : -5) },
        String(holder.dataset.limit),
      ),
    );
  plot.append(
    svg('polyline', {
      class: 'series',
      points: known.map((rung) => `${x(rung.tokens)},${y(rung[figure])}`).join(' '),
    }),
    ...known.map((rung) =>
      svg('circle', {
        class: 'series',
        cx: x(rung.tokens),
        cy: y(rung[figure]),
        r: rung === chosen ? 6 : 2.5,
      }),
    ),
  );
}

export function showLadder() {
  const section = one('[data-section=context]');
  if (!section) return;
  const rungs = rungsOnPage();
  const place = Number(one('#context').getAttribute('value'));
  for (const holder of all('[data-plot]', section)) {
    const limit = holder.dataset.plot === 'gib' ? Number(section.dataset.available) || 1e-3 : 0;
    drawFitted(holder, () => drawLadder(holder, rungs, rungs[place], limit));
  }
}
