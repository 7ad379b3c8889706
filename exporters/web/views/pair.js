/** @import { Page } from '../schemas/fitgrid.js' */
/** @import { Route } from './routes.js' */
/** @import { BriefSite, Choice, Shown } from './site.js' */
import { splitPageSlug } from '../client/dataset.js';
import { fileAnswer, fileIn } from './file.js';
import { modelView } from './rankings.js';
import { changed, NotFound } from './routes.js';
import { withCatalog } from './site.js';
import { variantNamed, variantView } from './variant.js';

/**
 * What the layout says of a pair. It mirrors exporters/formats/site/site_pages.cpp.
 * @type {(site: BriefSite, page: Page) => Shown['head']}
 */
function headOf({ words }, { title, verdict, summary, faq }) {
  const mainEntity = faq.map(({ question, answer }) => ({
    '@type': 'Question',
    name: question,
    acceptedAnswer: { '@type': 'Answer', text: answer },
  }));
  return {
    title,
    description: words.text('description', 'pair', {
      verdict: verdict.text,
      summary: summary.text,
    }),
    json_ld: JSON.stringify({
      '@context': 'https://schema.org',
      '@type': 'FAQPage',
      mainEntity,
    }).replace(
      /[<\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}]/gu,
      (letter) => `\\u${letter.charCodeAt(0).toString(16).padStart(4, '0')}`,
    ),
  };
}

/**
 * The slugs that an address names, and the file if the model's name states one.
 * @type {(site: BriefSite, route: Route, typed: { model: string, hardware: string }) => Promise<{ model: string, hardware: string, label?: string }>}
 */
async function pairIn(site, route, typed) {
  if (site.models.bySlug.has(typed.model) && site.hardware.bySlug.has(typed.hardware)) return typed;
  const { resolve, labelIn } = await site.catalog();
  /** @type {(...slugs: string[]) => Route} */
  const routeTo = (...slugs) => ({ ...route, slug: slugs.filter(Boolean).join('-on-') });
  const model = resolve('model', typed.model, (slug) => routeTo(slug, typed.hardware));
  const hardware =
    typed.hardware && resolve('hardware', typed.hardware, (slug) => routeTo(model, slug));
  return { model, hardware, label: labelIn(typed.model, model) };
}

/** @type {(site: BriefSite, route: Route, choice: Choice) => Promise<Shown>} */
export async function pairView(site, route, choice) {
  if (!route.slug) throw new NotFound(site.t('no_such_view'));
  const typed = splitPageSlug(route.slug.replace(/[ -]on[ -]/gi, '-on-'));
  const variant = await variantNamed(site, typed.model);
  if (variant) return variantView(site, route, choice, variant, typed.hardware);
  const { model, hardware, label } = await pairIn(site, route, typed);
  if (!hardware)
    return modelView(await withCatalog(site), { ...route, view: 'model', slug: model }, choice);
  const [results] = await Promise.all([
    site.data.results(model, hardware),
    site.data.summary(hardware, choice.workload),
  ]);
  const rungs = choice.context ? results.shard.tasks.filter(({ is_rung }) => is_rung) : [];
  const rung = rungs.find((each) => each.context_tokens >= Number(choice.context)) ?? rungs.at(-1);
  const context = rung?.is_usual ? undefined : rung?.context_tokens;
  const ram = site.hardware.get(hardware).host_ram_gib === null ? undefined : choice.ram;
  const chosen = { ...choice, quant: undefined, context, ram };
  const best = await site.data.page(model, hardware, chosen);
  const file = fileIn(site, best, choice.quant, route.query.build || label);
  const here = changed(
    { ...route, slug: best.slug },
    {
      quant: file?.quant,
      build: file?.quant ? undefined : file?.label,
      context: context?.toString(),
      ram: ram?.toString(),
    },
  );
  const { page = best, facts } = file
    ? await fileAnswer(site, here, chosen, results, best, file)
    : {};
  return {
    template: facts ? 'build' : 'pair',
    facts: {
      ...page,
      ...facts,
      choice: page === best ? chosen : { ...chosen, quant: file?.quant },
    },
    head: headOf(site, page),
    route: here,
  };
}
