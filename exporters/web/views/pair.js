/** @import { BuildLine, Page } from '../schemas/fitgrid.js' */
/** @import { Route } from './routes.js' */
/** @import { BriefSite, Choice, Shown } from './site.js' */
import { labelKey } from '../client/build-name.js';
import { splitPageSlug } from '../client/dataset.js';
import { modelView } from './rankings.js';
import { changed, NotFound } from './routes.js';
import { withCatalog } from './site.js';
import { variantNamed, variantView } from './variant.js';

/**
 * The line that a label or an Ollama tag means. A GGUF and an MLX repo may both have a BF16.
 * @type {(lines: BuildLine[], typed: string) => BuildLine | undefined}
 */
function lineOf(lines, typed) {
  const alike = lines.filter(
    ({ label, repo }) => repo === typed || labelKey(label) === labelKey(typed),
  );
  const isMlx = /^mlx|\dbit$/i.test(typed);
  return (
    alike.find(({ label }) => label === typed) ??
    alike.find(({ runtime }) => (runtime === 'mlx') === isMlx)
  );
}

/**
 * The grid's quant that a label which is not on record means. Ollama's tags are Q4_K_M as a rule.
 * @type {(site: BriefSite, typed: string) => string | undefined}
 */
function gridQuantOf(site, typed) {
  const key = labelKey(typed.includes(':') ? 'Q4_K_M' : typed).replace(/-(4bit|int4)$/, '');
  const isMlx = /^mlx|^\dbit$/i.test(typed);
  return site.quants.all.find(
    ({ slug, runtime }) => labelKey(slug) === key && (runtime === 'mlx') === isMlx,
  )?.slug;
}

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
  const here = { ...route, slug: `${model}-on-${hardware}` };
  let { quant } = choice;
  const build = quant ? undefined : route.query.build || label;
  if (build) {
    const page = await site.data.page(model, hardware, {
      workload: choice.workload,
      mode: choice.mode,
    });
    const named = lineOf(page.builds, build);
    quant = named ? (named.has_page ? named.quant : undefined) : gridQuantOf(site, build);
    if (!quant) {
      const file = named?.label ?? build;
      const ask = `fitgrid show ${model} ${hardware} --quant '${file.replaceAll("'", '')}'`;
      const best_href = site.address(changed(here, { build: undefined }));
      const facts = { ...page, named, typed: file, ask, best_href };
      return {
        template: 'build',
        facts,
        route: changed(here, { build }),
        head: headOf(site, page),
      };
    }
  }
  const [{ shard }] = await Promise.all([
    site.data.results(model, hardware),
    site.data.summary(hardware, choice.workload),
  ]);
  const rungs = choice.context && !quant ? shard.tasks.filter(({ is_rung }) => is_rung) : [];
  const rung = rungs.find((each) => each.context_tokens >= Number(choice.context)) ?? rungs.at(-1);
  const context = rung?.is_usual ? undefined : rung?.context_tokens;
  const ram = site.hardware.get(hardware).host_ram_gib === null ? undefined : choice.ram;
  const page = await site.data.page(model, hardware, { ...choice, quant, context, ram });
  const lacks_ram = quant && Number(page.memory.host_ram_gib) > Number(ram);
  return {
    template: 'pair',
    facts: { ...page, lacks_ram },
    head: headOf(site, page),
    route: changed(here, {
      quant,
      build: undefined,
      context: context?.toString(),
      ram: ram?.toString(),
    }),
  };
}
