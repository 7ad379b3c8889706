// A fine-tune or a re-upload, answered in its own files. Its base's page has the rest.

/** @import { Route } from './routes.js' */
/** @import { BriefSite, Choice, Shown } from './site.js' */
import { withCatalog } from './site.js';

/**
 * Null unless `typed` is a variant's slug, or a name that means one variant and no model.
 * @param {BriefSite} site
 * @param {string} typed
 */
export async function variantNamed(site, typed) {
  if (site.models.bySlug.has(typed)) return null;
  const { variants, names } = await site.catalog();
  const own = await variants.get(typed.toLowerCase());
  if (own || names.model.find(typed).length) return own;
  const found = await variants.search(typed, 2);
  return found.length === 1 ? found[0] : null;
}

/**
 * With no hardware, it asks for some.
 * @type {(site: BriefSite, route: Route, choice: Choice, variant: { slug: string, name: string, model: string }, typedHardware: string) => Promise<Shown>}
 */
export async function variantView(brief, route, { workload }, variant, typedHardware) {
  const site = await withCatalog(brief);
  const { words } = site;
  const query = { workload: route.query.workload };
  /** @param {string} device */
  const routeTo = (device) => ({ view: 'can-run', slug: `${variant.slug}-on-${device}`, query });
  const base = site.models.get(variant.model);
  const about = words.text('description', 'variant', { name: variant.name, base_name: base.name });
  if (!typedHardware) {
    const head = { title: words.text('title', 'one_model', variant), description: about };
    const here = { view: 'model', slug: variant.slug, query };
    return {
      template: 'variant',
      facts: { variant, base, about, title: head.title },
      head,
      route: here,
    };
  }
  const hardware = site.resolve('hardware', typedHardware, routeTo);
  const page = await site.variants.page(variant.slug, hardware, workload);
  const description = words.text('description', 'pair', {
    verdict: page.verdict.text,
    summary: about,
  });
  return {
    template: 'variant',
    facts: { ...page, base, about },
    head: { title: page.title, description },
    route: routeTo(hardware),
  };
}
