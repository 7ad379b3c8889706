/** @import { Route } from '../../views/routes.js' */
import { root } from '../fetch.js';
import { h, one } from './dom.js';

/**
 * The HTML that puts this page's card on another site.
 * @param {Route} route
 */
export function showSnippet({ slug, query: { quant, build, workload, context, ram } }) {
  const section = one('[data-section=embed]');
  if (!section) return;
  const query = new URLSearchParams({
    pair: slug,
    ...(quant && { quant }),
    ...(build && { build }),
    ...(workload && { workload }),
    ...(context && { context }),
    ...(ram && { ram }),
  });
  const src = `${root}embed/?${query}`;
  const card = h('iframe', {
    src,
    width: 400,
    height: 180,
    title: section.dataset.title,
    loading: 'lazy',
    style: 'border:0;max-width:100%',
  });
  if (one('code', section).textContent === card.outerHTML) return;
  one('code', section).textContent = card.outerHTML;
  const preview = one('details', section);
  const toggle = () =>
    preview.replaceChildren(preview.children[0], ...(preview.hasAttribute('open') ? [card] : []));
  preview.ontoggle = () => preview.hasAttribute('open') && preview.append(card);
  toggle();
}
