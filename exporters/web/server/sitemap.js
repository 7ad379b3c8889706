// A sitemap of every page, where the exported one lists only those that have a file.

/** @import { OpenSite } from '../views/site.js' */
import { escaped } from '../views/template.js';

// The protocol allows 50,000 and 50 MB. This many of our longest addresses are under both.
const urlsPerMap = 25_000;

const singlePages = ['model', 'hardware', 'compare', 'heatmap', 'accuracy', 'credits'];

/** @type {(list: string, entry: string, urls: string[]) => string} */
const xml = (list, entry, urls) =>
  `<?xml version="1.0" encoding="UTF-8"?>\n<${list} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">\n${urls
    .map((url) => `<${entry}><loc>${escaped(url)}</loc></${entry}>\n`)
    .join('')}</${list}>\n`;

/**
 * sitemap.xml is an index of sitemap-1.xml and so on. Null for any other path.
 * @type {(site: OpenSite, path: string, base: URL) => Promise<string | null>}
 */
export async function sitemap({ models, hardware }, path, base) {
  const found = /^sitemap(?:-([1-9]\d*))?\.xml$/.exec(path);
  if (!found) return null;
  const pages = [
    '',
    ...singlePages.map((view) => `${view}/`),
    ...models.all.map(({ slug }) => `model/${slug}/`),
    ...models.all.flatMap(({ variants = [] }) => variants.map(({ slug }) => `model/${slug}/`)),
    ...hardware.all.map(({ slug }) => `hardware/${slug}/`),
  ];
  const devices = hardware.all.length;
  const count = pages.length + models.all.length * devices;
  if (!found[1]) {
    const maps = Array.from({ length: Math.ceil(count / urlsPerMap) }, (_, at) => at + 1);
    return xml(
      'sitemapindex',
      'sitemap',
      maps.map((number) => `${base}sitemap-${number}.xml`),
    );
  }
  /** @param {number} place */
  const pairAt = (place) =>
    `can-run/${models.all[Math.floor(place / devices)].slug}-on-${hardware.all[place % devices].slug}/`;
  const first = (Number(found[1]) - 1) * urlsPerMap;
  if (first >= count) return null;
  const urls = Array.from(
    { length: Math.min(urlsPerMap, count - first) },
    (_, at) => base + (pages[first + at] ?? pairAt(first + at - pages.length)),
  );
  return xml('urlset', 'url', urls);
}
