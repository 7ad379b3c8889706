// A site with a base URL has real addresses. Any site also answers to the same ones behind a "#".

/** @typedef {{ view: string, slug: string, query: Record<string, string | undefined> }} Route */

// What a referrer adds to an address means nothing here.
const referrersName = /^(ref|utm_.*|.*clid)$/;

/** @param {string} text */
function decoded(text) {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/**
 * @param {string} whole a path from the site's root, and its query
 * @returns {Route}
 */
export function parsedRoute(whole) {
  const [path, ...query] = whole.split('?');
  const [view, ...slug] = path
    .replace(/(^|\/)(index\.html)?$/, '')
    .split('/')
    .map(decoded);
  return {
    view: view.toLowerCase(),
    slug: slug.join('/'),
    query: Object.fromEntries(
      [...new URLSearchParams(query.join('?'))].filter(([, value]) => value),
    ),
  };
}

/**
 * With its "?", unless it is empty.
 * @param {Route['query']} query
 */
export function searchOf(query) {
  const given = Object.entries(query).flatMap(([name, value]) => (value ? [[name, value]] : []));
  return given.length ? `?${new URLSearchParams(given)}`.replaceAll('%2C', ',') : '';
}

/**
 * All of a query that a page's HTML depends on.
 * @param {Route} route
 */
export const choicesOf = ({ query }) =>
  searchOf(Object.fromEntries(Object.entries(query).filter(([name]) => !referrersName.test(name))));

/**
 * From the site's root.
 * @type {(route: Route, isReal?: boolean) => string}
 */
export function pathOf({ view, slug, query }, isReal = true) {
  const path = `${view}${slug && `/${encodeURIComponent(slug)}`}`;
  return `${isReal ? `${path}${path && '/'}` : `#/${path}`}${searchOf(query)}`;
}

/**
 * The same view, with some of its choices changed.
 * @type {(route: Route, changes: Route['query']) => Route}
 */
export const changed = (route, changes) => ({ ...route, query: { ...route.query, ...changes } });

/**
 * Another page, under the same workload and mode. A link to a pair stands beside a figure, so it
 * gets no other choice than those that it names; any other keeps the RAM too.
 * @type {(from: Route, view: string, slugs?: string[], query?: Route['query']) => Route}
 */
export function leadingTo(from, view, slugs = [], query = {}) {
  const { workload, mode, ram } = from.query;
  const given = Object.entries(query).filter(([, value]) => value);
  return changed(
    {
      view,
      slug: slugs.join('-on-'),
      query: { workload, mode, ram: view === 'can-run' ? '' : ram },
    },
    Object.fromEntries(given),
  );
}

/** An address that means no page, or several. */
export class NotFound extends Error {
  /**
   * @param {string} message
   * @param {{ name: string, detail?: string, route: Route }[]} choices
   * @param {string} help on telling them apart
   * @param {boolean} isAmbiguous whether it means all the choices, or they are only near
   */
  constructor(message, choices = [], help = '', isAmbiguous = false) {
    super(message);
    this.choices = choices;
    this.help = help;
    this.isAmbiguous = isAmbiguous;
  }
}
