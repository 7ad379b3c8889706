// The cards hold the usual plan alone, so a card with choices takes the viewer's data.

import { loadView } from '../views/load.js';
import { parsedRoute } from '../views/routes.js';
import { openHere } from './here.js';

/**
 * What the page at that address answers. It throws if the page has no figures.
 * @param {string} path from the site's root, with its query
 */
export async function chosenFacts(path) {
  const site = await openHere();
  const { template, facts, choice } = await loadView(site, parsedRoute(path));
  if (template !== 'pair') throw new Error(`${path} has no card.`);
  const { result } = /** @type {import('../schemas/fitgrid.js').Page} */ (facts);
  return { ...result, workload_name: site.workloads.get(choice.workload).name };
}
