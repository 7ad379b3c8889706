// Serves a site, and renders on request the pages that have no file. It needs only the Fetch API.

/** @import { Route } from '../views/routes.js' */
/** @import { BriefSite, OpenSite } from '../views/site.js' */
import { catalogViews, loadView } from '../views/load.js';
import { choicesOf, parsedRoute, pathOf } from '../views/routes.js';
import { html, openSite } from '../views/site.js';
import { unpackedJson } from '../views/unpack.js';
import { badge } from './badge.js';
import { sitemap } from './sitemap.js';

/** @typedef {Uint8Array | ArrayBuffer} Bytes */
/** @typedef {(path: string) => Bytes | null | Promise<Bytes | null>} ReadBytes */

const indexPath = 'light/site.json.gz';

/** @type {Record<string, string>} */
const types = {
  html: 'text/html; charset=utf-8',
  js: 'text/javascript; charset=utf-8',
  css: 'text/css; charset=utf-8',
  txt: 'text/plain; charset=utf-8',
  json: 'application/json',
  svg: 'image/svg+xml',
  xml: 'application/xml',
  gz: 'application/gzip',
};

/** @type {(body: Bytes | string, extension: string, status?: number) => Response} */
const reply = (body, extension, status = 200) =>
  new Response(/** @type {BodyInit} */ (body), {
    status,
    headers: {
      'content-type': Object.hasOwn(types, extension)
        ? types[extension]
        : 'application/octet-stream',
      'x-content-type-options': 'nosniff',
    },
  });

/**
 * Whether an export could have a file there. `read` is given no other path, so none leaves the site.
 * @param {string} path
 */
const isPlain = (path) => path.split('/').every((part) => /^\w[\w.-]{0,249}$/.test(part));

/** @type {(first: Uint8Array, second: Uint8Array) => boolean} */
const areEqual = (first, second) =>
  first.length === second.length && first.every((byte, at) => byte === second[at]);

/**
 * The index changes with any of the data, so reading it tells when a new export is in place.
 * @param {ReadBytes} read
 * @returns {() => Promise<OpenSite>}
 */
function latestSite(read) {
  /** @param {string} path */
  async function bytesOf(path) {
    const bytes = await read(path);
    if (!bytes) throw new Error(`read('${path}') gave nothing. It must read the exported site.`);
    return new Uint8Array(bytes);
  }
  /** @type {{ index: Uint8Array, site: OpenSite } | undefined} */
  let opened;
  return async () => {
    const index = await bytesOf(indexPath);
    if (!opened || !areEqual(opened.index, index)) {
      const site = await openSite(async (path) =>
        unpackedJson(new Blob([path === indexPath ? index : await bytesOf(path)])),
      );
      await site.catalog();
      opened = { index, site };
    }
    return opened.site;
  };
}

/**
 * The frame is that of exporters/formats/site/site_pages.cpp, and a test holds the two equal.
 * @type {(opened: OpenSite, typed: Route, path: string, base: URL) => Promise<Response>}
 */
async function page(opened, typed, path, base) {
  const root = '../'.repeat(path.split('/').length - 1) || './';
  /** @type {BriefSite} */
  const site = {
    ...opened,
    root,
    address: (route) => `${root}${pathOf(route)}${choicesOf(route) && '#chosen'}`,
  };
  const { route, choice, template, head, content } = await loadView(site, typed);
  const isMissing = template === 'not-found';
  const own = pathOf({ ...route, query: {} });
  if (!isMissing && own !== path)
    return new Response(null, { status: 302, headers: { location: root + pathOf(route) } });
  const code = isMissing ? 'missing' : route.view || 'home';
  const frame = {
    ...(head ?? {
      title: site.words.text('title', code),
      description: site.words.text('description', code, site.data.site.counts),
    }),
    root,
    choice,
    content,
    view: isMissing ? 'missing' : route.view,
    page_slug: isMissing ? '' : route.slug,
    page_choices: choicesOf(route),
    canonical: isMissing ? '' : base + own,
    credits: site.data.site.credits,
    has_real_addresses: true,
  };
  return reply(`${await html(site, 'layout', frame, route)}\n`, 'html', isMissing ? 404 : 200);
}

/**
 * @param {ReadBytes} read gives the bytes of the site's file at a path such as "light/site.json.gz",
 *   or null if there is none
 * @returns {(request: Request) => Promise<Response>}
 */
export function createHandler(read) {
  const opening = latestSite(read);

  /** @param {URL} url */
  async function answer(url) {
    const site = await opening();
    const base = new URL(site.data.site.base_url || url.origin);
    if (`${url.pathname}/` === base.pathname)
      return new Response(null, { status: 301, headers: { location: base.pathname + url.search } });
    // A proxy may have taken the site's folder off already.
    const path = url.pathname.slice(
      url.pathname.startsWith(base.pathname) ? base.pathname.length : 1,
    );
    const route = parsedRoute(path + url.search);

    const map = await sitemap(site, path, base);
    if (map) return reply(map, 'xml');
    if (route.view === 'badge') {
      const { svg, isKnown } = await badge({ ...site, root: '', address: pathOf }, route);
      return reply(svg, 'svg', isKnown ? 200 : 404);
    }
    const file = /(^|\/)$/.test(path) ? `${path}index.html` : path;
    const isView = route.view === 'can-run' || Object.hasOwn(catalogViews, route.view);
    const isChosen = isView && file.endsWith('.html') && choicesOf(route);
    const bytes = !isChosen && isPlain(file) && (await read(file));
    if (bytes) return reply(bytes, file.slice(file.lastIndexOf('.') + 1));
    if (!isView && file === path && isPlain(path) && (await read(`${path}/index.html`)))
      return new Response(null, {
        status: 301,
        headers: { location: `./${route.view}/${url.search}` },
      });
    return page(site, route, path, base);
  }

  return async (request) => {
    if (request.method !== 'GET' && request.method !== 'HEAD')
      return new Response(null, { status: 405, headers: { allow: 'GET, HEAD' } });
    const response = await answer(new URL(request.url));
    return request.method === 'HEAD' ? new Response(null, response) : response;
  };
}
