// A small SVG for a model's card: badge/{model}-on-{hardware}.svg, or badge/{model}.svg.

/** @import { Route } from '../views/routes.js' */
/** @import { BriefSite } from '../views/site.js' */
import { loadView } from '../views/load.js';
import { html } from '../views/site.js';

// An SVG cannot fit a box to its text, so the text is fitted to a box of about its width.
const letterPx = 6.4;
const paddingPx = 7;

/** @type {(text: string, left: number) => { text: string, left: number, width: number, text_left: number, text_width: number }} */
function box(text, left) {
  const letters = [...text].reduce((sum, letter) => sum + (letter > '\u2e7f' ? 1.8 : 1), 0);
  const text_width = Math.round(letters * letterPx);
  return { text, left, width: text_width + 2 * paddingPx, text_left: left + paddingPx, text_width };
}

/**
 * What the page at the same address says, in a few words.
 * @type {(site: BriefSite, template: string, facts: any) => [label: string, message: string, fit: string]}
 */
function gist({ words, hardware, data }, template, facts) {
  const { speed_digits } = data.site;
  const result = template === 'build' ? facts.named : facts.result;
  if (result) {
    const fit_text = words.text('fit', result.fit);
    const message = words.text('badge', 'runs', { ...result, fit_text, speed_digits });
    return [facts.hardware.name, result.decode_tok_s ? message : fit_text, result.fit];
  }
  if (facts.unanswered) return [facts.hardware.name, facts.unanswered.headline, 'unknown'];
  if (template !== 'model') return ['fitgrid', words.text('viewer', 'not_found'), 'unknown'];
  const sizes = facts.rows.map((/** @type {any} */ row) => hardware.get(row.hardware).memory_gib);
  const label = words.text('badge', 'model');
  return sizes.length
    ? [label, words.text('badge', 'least', { size: Math.min(...sizes) }), 'runs_well']
    : [label, words.text('badge', 'none'), 'unknown'];
}

/** @type {(site: BriefSite, route: Route) => Promise<{ svg: string, isKnown: boolean }>} */
export async function badge(site, { slug, query }) {
  const { template, facts, route } = await loadView(site, {
    view: 'can-run',
    slug: slug.replace(/\.svg$/, ''),
    query: { ...query, on_device: '1' },
  });
  const [label, message, fit] = gist(site, template, facts);
  const first = box(label, 0);
  const second = box(message, first.width);
  const drawn = { label: first, message: second, fit, width: first.width + second.width };
  return { svg: await html(site, 'badge', drawn, route), isKnown: template !== 'not-found' };
}
