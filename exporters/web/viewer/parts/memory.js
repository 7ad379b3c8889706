// The reader's RAM, from one visit to the next.

/** @import { Route } from '../../views/routes.js' */
import { changed } from '../../views/routes.js';

const key = 'fitgrid-ram';
const viewsWithRam = ['can-run', 'model', 'hardware', 'compare'];

/** @param {string} size empty to forget it */
export function rememberRam(size) {
  try {
    localStorage.setItem(key, size);
  } catch {
    // Storage is denied in some frames; the address still has it.
  }
}

/**
 * An address that names a size keeps it.
 * @param {Route} route
 */
export function withRememberedRam(route) {
  const isAsked = viewsWithRam.includes(route.view) && (route.slug || route.view === 'compare');
  if (route.query.ram || !isAsked) return route;
  try {
    return changed(route, { ram: localStorage.getItem(key) ?? '' });
  } catch {
    return route;
  }
}
