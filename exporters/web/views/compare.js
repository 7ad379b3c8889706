// A few devices, or a few models, side by side: compare/?hardware=a,b&models=c,d.

/** @import { Route } from './routes.js' */
/** @import { Kind, Site, View } from './site.js' */
import { priceMembers } from '../client/prices.js';
import { fitsOf, runningWith } from './running.js';
import { changed, leadingTo, NotFound } from './routes.js';

const mostOfAKind = 8;
const parameters = { model: 'models', hardware: 'hardware' };
const factsOf = {
  model: ['params_b', 'active_params_b', 'quality', 'context_limit', 'license', 'released'],
  hardware: ['memory_gib', 'bandwidth_gb_s', 'tdp_w', 'price_text', 'released'],
};

/**
 * A name that means no record, or several, is set aside with its choices, and the rest compared.
 * @type {(site: Site, route: Route, kind: Kind) => { slugs: string[], names: string[], unknown: object[] }}
 */
function chosenOf(site, route, kind) {
  const typed = [
    ...new Set(route.query[parameters[kind]]?.split(',').filter((name) => name.trim())),
  ];
  /** @param {string[]} names */
  const routeWith = (names) => changed(route, { [parameters[kind]]: names.join(',') });
  /** @type {object[]} */
  const unknown = [];
  if (typed.length > mostOfAKind) {
    const reason = site.t('too_many_compared', { most: mostOfAKind });
    typed.length = mostOfAKind;
    unknown.push({ reason, choices: [], without: site.address(routeWith(typed)) });
  }
  const names = typed.map((name, at) => {
    try {
      return site.resolve(kind, name, (slug) => routeWith(typed.with(at, slug)));
    } catch (error) {
      if (!(error instanceof NotFound)) throw error;
      unknown.push({
        reason: error.message,
        choices: error.choices.map((each) => ({ ...each, href: site.address(each.route) })),
        without: site.address(routeWith(typed.toSpliced(at, 1))),
      });
      return name;
    }
  });
  const slugs = [...new Set(names)].filter((name) => site.records[kind].bySlug.has(name));
  return { slugs, names: [...new Set(names)], unknown };
}

/** @type {View} */
export async function compareView(site, typed, choice) {
  const { t, words } = site;
  const [model, hardware] = [chosenOf(site, typed, 'model'), chosenOf(site, typed, 'hardware')];
  const slugs = { model: model.slugs, hardware: hardware.slugs };
  const route = changed(typed, {
    models: model.names.join(','),
    hardware: hardware.names.join(','),
  });
  /** @type {Kind[]} */
  const [across, down] =
    slugs.hardware.length > 1 || slugs.hardware.length >= slugs.model.length
      ? ['hardware', 'model']
      : ['model', 'hardware'];
  const columns = slugs[across].map((slug) => ({
    ...site.records[across].get(slug),
    ...(across === 'hardware' && priceMembers(site, slug)),
  }));
  const results = await Promise.all(
    columns.map(async ({ slug }) => {
      const rows = await runningWith(site, across, slug, { ...choice, context: undefined });
      return new Map(rows.map((row) => [String(row[down]), row]));
    }),
  );
  const fitOf = await fitsOf(site, choice.workload);

  /** @param {string} slug */
  const merit = (slug) =>
    results.reduce((sum, column) => sum + (column.get(slug)?.rank_score ?? 0), 0);
  const listed = slugs[down].length
    ? slugs[down]
    : [...new Set(results.flatMap((column) => [...column.keys()]))].sort(
        (a, b) => merit(b) - merit(a),
      );
  const rows = listed.map((slug) => {
    const fastest = Math.max(...results.map((column) => column.get(slug)?.decode_tok_s ?? 0));
    const cells = columns.map((column, at) => {
      const pair = /** @type {Record<Kind, string>} */ ({ [across]: column.slug, [down]: slug });
      const result = results[at].get(slug);
      return {
        ...(result ?? { fit: fitOf(pair), chosen_ram: choice.ram }),
        ...pair,
        is_fastest: columns.length > 1 && result?.decode_tok_s === fastest,
      };
    });
    return { name: site.records[down].get(slug).name, cells };
  });

  const facts = factsOf[across].map((name) => ({
    label: words.text('compared_label', name),
    values: columns.map((/** @type {any} */ record) =>
      record[name] === null
        ? '—'
        : words.text('compared', name, {
            ...record,
            context_limit_tokens: record.context_limit,
            quality: Math.round(record.quality),
          }),
    ),
  }));
  const total = site.records[down].all.length;
  facts.push({
    label: t(`runs_${down}`),
    values: results.map(({ size }) => t('of_total', { count: size, total })),
  });

  const chosen = [across, down].flatMap((kind) =>
    slugs[kind].map((slug) => ({
      name: site.records[kind].get(slug).name,
      without: site.address(
        changed(route, {
          [parameters[kind]]: slugs[kind].filter((other) => other !== slug).join(','),
        }),
      ),
    })),
  );
  const heads = columns.map(({ slug, name }) => ({
    name,
    href: site.address(leadingTo(route, across, [slug])),
  }));
  return {
    template: 'compare',
    route,
    facts: {
      chosen,
      unknown: [...hardware.unknown, ...model.unknown],
      columns: heads,
      facts,
      rows,
      listed: rows.length,
    },
  };
}
