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

/**
 * The cards hold the usual plan alone, so another takes the viewer's data.
 * @type {(model: string, hardware: string, workload: string) => Promise<object>}
 */
async function asChosen(model, hardware, workload) {
  const data = await (await import('../client/light.js')).LightData.open(fetchJson);
  const results = await data.results(model, hardware);
  const typed = query.get('quant')?.toLowerCase();
  const quant = data.indexes.quants.all.find(({ slug }) => slug.toLowerCase() === typed)?.slug;
  if (quant) return results.result(hardware, workload, quant);
  const [context, ram] = ['context', 'ram'].map((name) => parseInt(query.get(name) ?? ''));
  return results.plan(hardware, workload, { context, ram: ram >= 0 ? ram : undefined });
}

async function show() {
  const [, model, hardware] = /^(\w[\w.-]*)-on-([\w.-]+)$/.exec(pair) ?? [];
  const card = await fetchJson('light/card.json.gz');
  const wanted = query.get('workload')?.toLowerCase() ?? '';
  const workload = Object.hasOwn(card.workloads, wanted) ? wanted : card.default;
  const { model_name, columns } = await fetchJson(`light/cards/${model}.json.gz`);
  const place = columns.hardware.indexOf(hardware);
  if (place < 0) throw new Error(`There is no device ${hardware}.`);
  /** @type {Record<string, any>} */
  const facts = {
    href,
    model_name,
    workload_name: card.workloads[workload],
    speed_digits: card.speed_digits,
  };
  for (const name of Object.keys(columns)) facts[name] = columns[name][place];
  if (workload !== card.default || ['quant', 'context', 'ram'].some((name) => query.get(name)))
    Object.assign(facts, await asChosen(model, hardware, workload));
  main.replaceChildren(parsed(rendered(card.template, facts, { words: new Words(card.wording) })));
}

show()
  .catch(() => Object.assign(main.children[0], { href, textContent: main.dataset.failed }))
  .finally(() => (main.ariaBusy = 'false'));
