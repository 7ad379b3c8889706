// The ranked lists: of models for a device, and of devices for a model. Which devices a page lists,
// and what it offers in place of its pair, are stored in the shard.

/** @import * as Doc from '../schemas/fitgrid.js' */
/** @import { Indexes } from './dataset.js' */
/** @import { Choices, FullResult, ModelResults } from './results.js' */
import { devicePrices, priceMembers } from './prices.js';
import { members, record } from './rows.js';

const listLength = 5;

/**
 * @template {Doc.Standing} T
 * @param {Indexes} indexes
 * @param {T} standing of a pair that runs
 * @param {string} mode
 */
function ranked(indexes, standing, mode) {
  const place = indexes.modes.all.indexOf(indexes.modes.get(mode));
  return {
    ...standing,
    decode_tok_s: standing.decode_tok_s ?? 0,
    rank_score: standing.rank_scores?.[place] ?? 0,
  };
}

/**
 * The models that run on a device, best first.
 * @param {Indexes} indexes
 * @param {Doc.DeviceSummary} summary
 * @param {string} workload
 * @param {string} mode
 */
export function rankedModels(indexes, summary, workload, mode) {
  const { rows, rankings } = summary.workloads[indexes.workloads.get(workload).slug];
  return rankings[indexes.modes.get(mode).slug].map((place) => {
    const row = record(summary.columns, rows[place]);
    const { slug, name, params_b, quality } = indexes.models.get(row.model);
    return { ...ranked(indexes, row, mode), model: slug, name, params_b, quality };
  });
}

/**
 * @param {Indexes} indexes
 * @param {string} hardware
 * @param {Choices} pick the model's, on that device
 * @param {string} mode
 */
function rankedDevice(indexes, hardware, pick, mode) {
  const { name, launch_price_usd } = indexes.namedHardware.get(hardware);
  const device = { ...ranked(indexes, pick, mode), hardware, name, launch_price_usd };
  const prices = priceMembers(indexes, hardware);
  const usd = prices.machine_usd ?? prices.price_usd; // without cost settings there is no host
  const tok_s_per_machine_usd = usd && Math.trunc((device.decode_tok_s * 1e6) / usd + 0.5) / 1e6;
  const { rent_usd_per_hour } = devicePrices(indexes, hardware);
  return { ...device, ...prices, rent_usd_per_hour, tok_s_per_machine_usd };
}

/**
 * The devices that run a model, best first.
 * @param {ModelResults} results
 * @param {string} workload
 * @param {string} mode
 */
export function rankedHardware(results, workload, mode) {
  return results.indexes.hardware.all
    .map(({ slug }) => rankedDevice(results.indexes, slug, results.pick(slug, workload), mode))
    .filter((device) => device.rank_scores !== null)
    .sort((a, b) => b.rank_score - a.rank_score || b.decode_tok_s - a.decode_tok_s);
}

const listedColumns = /** @type {const} */ ([
  'name',
  'quant',
  'fit',
  'grade',
  'score',
  'rank_score',
  'decode_tok_s',
]);

/**
 * The best other models for the device. The reference pages list larger ones instead, by quality.
 * @param {ModelResults} results
 * @param {Doc.DeviceSummary} summary
 * @param {string} workload
 * @param {string} mode
 * @returns {Doc.ListedModel[]}
 */
export function moreModels({ indexes, model, shard }, summary, workload, mode) {
  const all = rankedModels(indexes, summary, workload, mode);
  const listed =
    shard.more_models === 'larger'
      ? all.filter((other) => other.params_b > model.params_b).sort((a, b) => b.quality - a.quality)
      : all.filter((other) => other.model !== model.slug);
  return listed
    .slice(0, listLength)
    .map((other) => members(other, ['model', 'params_b', ...listedColumns]));
}

/**
 * @param {ModelResults} results
 * @param {string} workload
 * @param {string} mode
 * @returns {Doc.Page['best_hardware']}
 */
export function bestHardware({ indexes, shard }, workload, mode) {
  const { slug } = indexes.workloads.get(workload);
  /** @param {string} hardware */
  const listed = (hardware) => {
    const pick = record(shard.columns.pick, shard.listed[slug][hardware]);
    return members(rankedDevice(indexes, hardware, pick, mode), [
      'hardware',
      'launch_price_usd',
      'price_usd',
      'estimated_usd',
      'machine_usd',
      'price_text',
      'rent_usd_per_hour',
      'tok_s_per_machine_usd',
      'tok_s_per_usd',
      'tok_s_per_watt',
      ...listedColumns,
    ]);
  };
  const lists = shard.hardware_lists[slug][indexes.modes.get(mode).slug];
  return {
    best: lists.best.map(listed),
    per_dollar: lists.per_dollar.map(listed),
    per_watt: lists.per_watt.map(listed),
    to_rent: lists.to_rent.map(listed),
  };
}

/**
 * Those that the pick names. A smaller relative is the best ranked, and only if it scores more.
 * @param {ModelResults} results
 * @param {Doc.DeviceSummary} summary
 * @param {FullResult} result
 * @param {string} mode
 * @returns {Doc.Alternative[]}
 */
export function alternatives(results, summary, { hardware, workload, score }, mode) {
  const { indexes, model, shard } = results;
  const pick = results.pick(hardware, workload);
  const found = {
    smaller_model: () =>
      rankedModels(indexes, summary, workload, mode)
        .filter((other) => indexes.models.get(other.model).lineage === model.lineage)
        .filter((other) => other.params_b < model.params_b)
        .slice(0, 1)
        .filter((other) => other.score > Math.max(score, pick.score)),
    rent: () => bestHardware(results, workload, mode).to_rent.slice(0, 1),
  };
  return pick.alternatives.flatMap((code) =>
    found[code]().map((other) => {
      const facts = { model: model.slug, hardware, ...other, speed_digits: shard.speed_digits };
      const entry = indexes.words.coded('alternative', code, facts);
      return { ...entry, model: facts.model, hardware: facts.hardware };
    }),
  );
}
