// A site's data and templates, for the viewer and for the handler. Nothing in views/ needs a DOM.

/** @import { Read } from '../client/dataset.js' */
/** @import { Route } from './routes.js' */
/** @import { Link } from './template.js' */
import { LightData } from '../client/light.js';
import { Variants } from '../client/variants.js';
import { catalogOf } from './catalog.js';
import { changed, leadingTo } from './routes.js';
import { rendered } from './template.js';

/** @typedef {Awaited<ReturnType<typeof openSite>>} OpenSite */
/** @typedef {OpenSite & { root: string, address: (route: Route) => string }} BriefSite */
/** @typedef {BriefSite & Awaited<ReturnType<OpenSite['catalog']>>} Site */
/** @typedef {'model' | 'hardware'} Kind */
/** @typedef {{ workload: string, mode: string, quant?: string, context?: number, ram?: number }} Choice */
/**
 * A template and its facts. `route` is the tidy form of the address, `head` what the layout says of
 * the page, and `draw` adds in a browser what no template can.
 * @typedef {{ template: string, facts?: object, route?: Route, draw?: () => void,
 *   head?: { title: string, description: string, json_ld?: string } }} Shown
 */
/** @typedef {(site: Site, route: Route, choice: Choice) => Promise<Shown>} View */

/**
 * Keeps what is loaded, but not a failure, so that the next call tries again.
 * @template T
 * @param {(name: string) => Promise<T>} load
 */
export function kept(load) {
  /** @type {Map<string, Promise<T>>} */
  const loads = new Map();
  return (name = '') => {
    const loading = loads.get(name) ?? load(name);
    loads.set(name, loading);
    loading.catch(() => loads.delete(name));
    return loading;
  };
}

/** @param {Read} read */
export async function openSite(read) {
  const data = await LightData.open(read);
  const { words, models, hardware } = data.indexes;
  /** @type {Read} A file of the JSON export, which --gzip packs. */
  const plain = (path) => read(data.site.gzip ? `${path}.gz` : path);
  return {
    ...data.indexes,
    data,
    records: { model: models, hardware },
    /** @type {(code: string, facts?: object) => string} */
    t: (code, facts) => words.text('viewer', code, facts),
    /** @type {(name: string) => Promise<string>} */
    template: kept((name) => read(`light/templates/${name}.json.gz`)),
    plainFile: kept(plain),
    /** Whole records and their names: all that a pair's page does without. */
    catalog: kept(async () => {
      await data.loadCatalog();
      return { ...catalogOf(data.indexes), variants: new Variants(plain, data.indexes) };
    }),
  };
}

/** @type {(site: BriefSite) => Promise<Site>} */
export const withCatalog = async (site) => ({ ...site, ...(await site.catalog()) });

/** @type {(site: BriefSite, template: string, facts: object, route: Route) => Promise<string>} */
export async function html(site, template, facts, route) {
  const { data, words, hardware, defaults } = site;
  /** @type {Link} */
  function link(view, slugs, query) {
    // Advice may name a device that has no page, but no such model.
    const device = slugs[view === 'hardware' ? 0 : 1];
    const isExported = device === undefined || hardware.bySlug.has(device);
    const to = leadingTo(route, view, slugs, query);
    const workload = to.query.workload === defaults.workload ? '' : to.query.workload;
    return isExported ? site.address(changed(to, { workload })) : null;
  }
  return rendered(
    await site.template(template),
    { site: data.site, speed_digits: data.site.speed_digits, view: route.view, ...facts },
    { words, link },
  );
}
