// The card that other sites put in an iframe: embed/?pair={model}-on-{hardware}.

import { Words } from '../client/wording.js';
import { rendered } from '../views/template.js';
import { fetchJson, hasRealAddresses as isReal, root } from './fetch.js';
import { parsed } from './parts/dom.js';

const main = /** @type {HTMLElement} */ (document.querySelector('main'));
const query = new URLSearchParams(location.search);
const pair = query.get('pair')?.toLowerCase() ?? '';
query.delete('pair');
const href = `${root}${isReal ? `can-run/${pair}/` : `#/can-run/${pair}`}${query.size ? `?${query}` : ''}`;

async function show() {
  const [, model, hardware] = /^(\w[\w.-]*)-on-([\w.-]+)$/.exec(pair) ?? [];
  const card = await fetchJson('light/card.json.gz');
  const { model_name, columns } = await fetchJson(`light/cards/${model}.json.gz`);
  const place = columns.hardware.indexOf(hardware);
  if (place < 0) throw new Error(`There is no device ${hardware}.`);
  /** @type {Record<string, any>} */
  const facts = {
    href,
    model_name,
    workload_name: card.workload.name,
    speed_digits: card.speed_digits,
  };
  for (const name of Object.keys(columns)) facts[name] = columns[name][place];
  const isOtherWorkload = (query.get('workload') || card.workload.slug) !== card.workload.slug;
  if (isOtherWorkload || ['quant', 'build', 'context', 'ram'].some((name) => query.get(name))) {
    const { chosenFacts } = await import(`${root}viewer/chosen-card.js`);
    Object.assign(facts, await chosenFacts(`can-run/${pair}/?${query}`));
  }
  main.replaceChildren(parsed(rendered(card.template, facts, { words: new Words(card.wording) })));
}

show()
  .catch(() => Object.assign(main.children[0], { href, textContent: main.dataset.failed }))
  .finally(() => (main.ariaBusy = 'false'));
