// A model's page ranks the devices that run it; a device's page ranks its models.

/** @import { Route } from './routes.js' */
/** @import { Row } from './running.js' */
/** @import { Choice, Kind, Shown, Site, View } from './site.js' */
import { priceMembers } from '../client/prices.js';
import { changed, leadingTo } from './routes.js';
import { fitsOf, otherKind, runningWith } from './running.js';
import { sorted } from './sorting.js';
import { variantNamed, variantView } from './variant.js';

const mostMisses = 6;
const filterNames = ['name', 'min_speed', 'max_price', 'min_context', 'on_device'];

/**
 * An unknown figure passes no filter on it.
 * @type {(row: Row, query: Route['query']) => boolean}
 */
const passes = ({ fit, decode_tok_s, machine_usd }, { min_speed, max_price, on_device }) =>
  (!on_device || fit === 'runs_well' || fit === 'tight_fit') &&
  !(Number(decode_tok_s) < Number(min_speed)) &&
  (machine_usd === undefined || !((machine_usd ?? Infinity) > Number(max_price)));

/**
 * An empty list says whether the name is unknown, its record does not run, or a filter hides it.
 * @type {(site: Site, route: Route, choice: Choice) => Promise<Shown & { facts: object }>}
 */
async function ranking(site, route, { workload, mode, ram }) {
  const { slug, query } = route;
  const own = /** @type {Kind} */ (route.view);
  const kind = otherKind(own);
  const wanted = {
    context: Number(query.min_context) || undefined,
    ram: query.on_device ? 0 : ram,
  };
  const [running, planned] = await Promise.all(
    [{}, wanted].map((more) => runningWith(site, own, slug, { workload, mode, ram, ...more })),
  );
  const named = query.name?.trim() ? site.names[kind].matching(query.name) : null;
  /** @param {Row} row */
  const isNamed = (row) => named?.some((record) => record.slug === row[kind]) ?? true;
  const fits = Object.keys(site.words.wording.fit);
  const rows = sorted(
    planned.filter((row) => isNamed(row) && passes(row, query)),
    query.sort?.replace('price_usd', 'machine_usd'),
    {
      [kind]: (row) => row.name,
      fit: (row) => fits.indexOf(row.fit),
      grade: (row) => row.score,
    },
  );

  const total = site.records[kind].all.length;
  const missed = (running.length ? (named ?? []) : site.records[kind].all).filter(
    (record) => !running.some((row) => row[kind] === record.slug),
  );
  const fitOf = missed.length ? await fitsOf(site, workload) : null;
  const misses = missed.map((record) => {
    const pair = /** @type {Record<Kind, string>} */ ({ [own]: slug, [kind]: record.slug });
    return { ...pair, name: record.name, fit: fitOf?.(pair), chosen_ram: ram };
  });
  const counts = {
    name: site.records[own].get(slug).name,
    count: running.length,
    total,
    best: running[0]?.name ?? null,
    unsupported_count: misses.filter(({ fit }) => fit === 'unsupported').length,
  };
  const why = counts.unsupported_count ? 'unsupported' : 'none';
  const description = site.words.variant(
    'description',
    `one_${own}`,
    running.length ? '' : why,
    counts,
  );

  const hidden = running.filter(isNamed).length;
  let empty = null;
  if (named?.length === 0) empty = site.t(`no_such_${kind}`, { typed: query.name });
  else if (!rows.length && hidden) empty = site.t('all_filtered', { count: hidden });
  return {
    template: own,
    route,
    head: { title: site.words.text('title', `one_${own}`, counts), description },
    facts: {
      ...counts,
      description,
      [own]: site.records[own].get(slug),
      rows,
      listed: rows.length,
      is_filtered: filterNames.some((name) => query[name]),
      empty,
      misses: misses
        .filter((miss) => named?.some((record) => record.slug === miss[kind]))
        .slice(0, mostMisses),
      unfiltered: site.address(leadingTo(route, own, [slug])),
    },
  };
}

/** @type {(site: Site, typed: Route, kind: Kind) => Route} */
const resolved = (site, typed, kind) => ({
  ...typed,
  slug: site.resolve(kind, typed.slug, (slug) => ({ ...typed, slug })),
});

/** @type {View} */
export async function modelView(site, typed, choice) {
  if (!typed.slug) return { template: 'model-list' };
  const variant = await variantNamed(site, typed.slug);
  if (variant) return variantView(site, typed, choice, variant, '');
  return ranking(site, resolved(site, typed, 'model'), choice);
}

/** @type {View} */
export async function hardwareView(site, typed, choice) {
  if (!typed.slug) return { template: 'hardware-list' };
  const route = resolved(site, typed, 'hardware');
  const hasHost = site.hardware.get(route.slug).host_ram_gib !== null;
  const ram = hasHost ? choice.ram : undefined;
  const [shown, picks] = await Promise.all([
    ranking(site, hasHost ? route : changed(route, { ram: undefined }), { ...choice, ram }),
    site.data.topPicks(route.slug, choice.workload, ram),
  ]);
  const top = picks.map((pick) => ({ ...pick, chosen_ram: ram }));
  return { ...shown, facts: { ...shown.facts, ...priceMembers(site, route.slug), top } };
}
