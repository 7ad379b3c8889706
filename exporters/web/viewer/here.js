// The site that the viewer was served with. A page whose answer is in its HTML never opens it.

/** @import { Route } from '../views/routes.js' */
import { parsedRoute, pathOf } from '../views/routes.js';
import { kept, openSite, withCatalog } from '../views/site.js';
import { fetchJson, hasRealAddresses, root } from './fetch.js';

/** @param {URL | Location} url */
export const routeOf = ({ hash, pathname, search }) =>
  parsedRoute(
    hash.startsWith('#/') ? hash.slice(2) : pathname.slice(root.pathname.length) + search,
  );

/** @param {Route} route */
export const address = (route) =>
  (hasRealAddresses ? root : location.href.split(/[?#]/)[0]) + pathOf(route, hasRealAddresses);

export const openHere = kept(async () => ({
  ...(await openSite(fetchJson)),
  root: root.href,
  address,
}));

export const openCatalog = async () => withCatalog(await openHere());
