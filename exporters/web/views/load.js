// From an address to the HTML of its view.

/** @import { Route } from './routes.js' */
/** @import { BriefSite, Choice, Shown, View } from './site.js' */
import { accuracyView } from './accuracy.js';
import { compareView } from './compare.js';
import { pairView } from './pair.js';
import { hardwareView, modelView } from './rankings.js';
import { changed, NotFound } from './routes.js';
import { html, withCatalog } from './site.js';

/** @type {Record<string, View>} all but a pair's page, which does without the catalog */
export const catalogViews = {
  '': async () => ({ template: 'home' }),
  credits: async () => ({ template: 'credits' }),
  model: modelView,
  hardware: hardwareView,
  compare: compareView,
  accuracy: accuracyView,
};

/** @param {string} typed "32768" or "32K" */
function tokensIn(typed) {
  const tokens = Math.round(parseFloat(typed) * (/k$/i.test(typed) ? 1024 : 1));
  return Number.isSafeInteger(tokens) && tokens > 0 ? String(tokens) : undefined;
}

/**
 * With "Chat" as "chat", and without choices that the site does not have. RAM is rounded down to a
 * size that has plans. Only the default workload has plans for other contexts. A pair's `quant`
 * may be any label.
 * @type {(site: BriefSite, route: Route) => Route}
 */
function forgiven(site, route) {
  /** @param {string | undefined} text */
  const plain = (text) => text?.toLowerCase().replace(/[^a-z\d]/g, '');
  const indexes = { workload: site.workloads.all, mode: site.modes.all, quant: site.quants.all };
  const choices = Object.entries(indexes).map(([name, known]) => {
    const typed = route.query[name];
    const found =
      known.find(({ slug }) => slug === typed) ??
      known.find(
        (each) =>
          typed && [each.slug, 'name' in each ? each.name : ''].map(plain).includes(plain(typed)),
      );
    return [name, found?.slug];
  });
  /** @type {number[]} */
  const sizes = site.data.site.ram_sizes_gib;
  const ram = parseFloat(route.query.ram ?? '');
  const { workload, mode, quant } = Object.fromEntries(choices);
  const [context, min_context] = [route.query.context, route.query.min_context].map((typed) =>
    typed && site.data.site.has_contexts ? tokensIn(typed) : undefined,
  );
  return changed(route, {
    workload: context || min_context ? undefined : workload,
    mode,
    quant,
    build: (route.view === 'can-run' && !quant && route.query.quant) || route.query.build,
    ram: sizes.findLast((size) => size <= ram)?.toString(),
    context,
    min_context,
  });
}

/** @type {(site: BriefSite, route: Route) => Choice} */
const choiceIn = ({ defaults }, { query }) => ({
  workload: query.workload ?? defaults.workload,
  mode: query.mode ?? defaults.mode,
  quant: query.quant,
  context: Number(query.context) || undefined,
  ram: query.ram ? Number(query.ram) : undefined,
});

/** @type {(site: BriefSite, route: Route, views: Record<string, View>) => Promise<Shown>} */
async function viewOf(site, route, views) {
  const choice = choiceIn(site, route);
  if (route.view === 'can-run')
    return (await Promise.all([pairView(site, route, choice), site.template('pair')]))[0];
  if (!Object.hasOwn(views, route.view)) throw new NotFound(site.t('no_such_view'));
  return views[route.view](await withCatalog(site), route, choice);
}

/**
 * @param {BriefSite} site
 * @param {Route} typed
 * @param {Record<string, View>} views
 */
export async function loadView(site, typed, views = catalogViews) {
  const forgivenRoute = forgiven(site, typed);
  /** @type {Shown} */
  const shown = await viewOf(site, forgivenRoute, views).catch((error) => {
    if (!(error instanceof NotFound)) throw error;
    const choices = error.choices.map((each) => ({ ...each, href: site.address(each.route) }));
    return {
      template: 'not-found',
      facts: { reason: error.message, help: error.help, is_ambiguous: error.isAmbiguous, choices },
    };
  });
  const { template, facts, route = forgivenRoute } = shown;
  const choice = choiceIn(site, route);
  return {
    ...shown,
    route,
    choice,
    content: await html(site, template, { choice, ...facts }, route),
  };
}
