// The document of `fitgrid show --json`, from a shard. It mirrors exporters/page/page.cpp, and a
// test holds the two equal.

/** @import * as Doc from '../schemas/fitgrid.js' */
/** @import { Circumstances, FullResult, ModelResults } from './results.js' */
import { commands, crowd, faq, improvements, limits, marks, trades, upgrades } from './advice.js';
import { builds } from './builds.js';
import { costs } from './costs.js';
import { contextLadder, holdsWith, plan, plansByRam, serving } from './plan.js';
import { priceNote } from './prices.js';
import { alternatives, bestHardware, moreModels } from './rankings.js';
import { members } from './rows.js';

/** @typedef {{ quant?: string, workload?: string, mode?: string } & Circumstances} PageChoice */

const modelMembers = /** @type {const} */ ([
  'slug',
  'name',
  'organization',
  'hf_repo',
  'params_b',
  'active_params_b',
  'layers',
  'context_limit',
  'license',
  'released',
  'capabilities',
]);
const deviceMembers = /** @type {const} */ ([
  'slug',
  'name',
  'vendor',
  'memory_kind',
  'gpu_count',
  'memory_gib',
  'bandwidth_gb_s',
  'host_ram_gib',
  'launch_price_usd',
]);
const memoryMembers = /** @type {const} */ ([
  'required_gib',
  'available_gib',
  'weights_gib',
  'vision_gib',
  'kv_cache_gib',
  'headroom_gib',
  'host_ram_gib',
  'over_gib',
  'used_pct',
]);
const tableMembers = /** @type {const} */ ([
  'quant',
  'fit',
  'grade',
  'score',
  'required_gib',
  'weights_gib',
  'host_ram_gib',
  'decode_tok_s',
  'ttft_ms',
  'context_tokens',
  'safe_context_tokens',
  'offload_context_tokens',
  'quant_table_grade',
  'quant_table_score',
  'available_gib',
]);

/**
 * @param {ModelResults} results
 * @param {FullResult} result
 * @param {number} [ram]
 */
function summary(results, result, ram) {
  return {
    ...members(result, ['quant', 'required_gib', 'available_gib', 'decode_tok_s']),
    text: results.indexes.words.text('page', result.summary, results.facts(result, ram)),
  };
}

/**
 * @param {ModelResults} results
 * @param {FullResult} result
 */
function demo({ indexes: { words } }, result) {
  if (result.decode_tok_s === null) return null;
  const lines = ['cold_prompt', 'cold_reply', 'warm_prompt', 'warm_reply'];
  return /** @type {Doc.Demo} */ ({
    ...members(result, ['cold_start_ms', 'ttft_ms', 'decode_tok_s', 'prefill_tok_s']),
    ...Object.fromEntries(lines.map((code) => [code, words.text('demo', code)])),
  });
}

/**
 * @param {ModelResults} results
 * @param {FullResult} result
 */
function tableLine({ indexes: { words } }, result) {
  return { ...members(result, tableMembers), fit_text: words.text('fit', result.fit) };
}

/**
 * @param {ModelResults} results
 * @param {FullResult} result
 * @returns {Doc.QuantLine[]}
 */
function quantTable(results, result) {
  /** @param {string} quant */
  const inQuant = (quant) => results.result(result.hardware, result.workload, quant);
  const shown = results.indexes.quants.all.filter(
    ({ slug }) => slug === result.quant || inQuant(slug).supply !== 'withheld',
  );
  return shown.map((quant) => ({
    ...members(quant, ['bits', 'runtime']),
    quality_label: inQuant(quant.slug).is_lossless
      ? results.indexes.words.text('page', 'lossless')
      : quant.quality_label,
    is_recommended: quant.slug === result.recommended_quant,
    is_highest: quant.slug === result.highest_quant,
    ...tableLine(results, inQuant(quant.slug)),
  }));
}

/**
 * @param {string} slug
 * @param {FullResult} result
 */
function links(slug, { model, hardware }) {
  const embed = `#/embed/${slug}`;
  return {
    page: `#/can-run/${slug}`,
    model: `#/model/${model}`,
    hardware: `#/hardware/${hardware}`,
    embed,
    embed_html: `<iframe src="index.html${embed}" width="400" height="180" title="fitgrid result"></iframe>`,
  };
}

/**
 * The members of a page that rest on its result, and on that of each other workload. A variant's
 * page has no others.
 * @param {ModelResults} results
 * @param {FullResult} result
 * @param {(workload: string) => FullResult} resultFor
 * @param {number} [ram]
 */
export function answerOf(results, result, resultFor, ram) {
  const { indexes, model } = results;
  const { words } = indexes;
  const judged = results.judged(result);
  const device = indexes.hardware.get(result.hardware);
  const facts = results.facts(result, ram);
  return {
    slug: `${model.slug}-on-${device.slug}`,
    estimator: results.shard.estimator,
    title: words.text('page', 'title', facts),
    model: members(model, modelMembers),
    hardware: members(device, deviceMembers),
    verdict: words.coded('verdict', result.verdict),
    fit: words.coded('fit', result.fit),
    grade: { code: result.grade, text: words.variant('grade', result.grade, result.standpoint) },
    standing:
      result.standpoint === 'unjudged' ? null : words.coded('standing', result.standpoint, facts),
    speed_digits: results.shard.speed_digits,
    evidence: words.coded('evidence', result.evidence ?? 'none'),
    summary: summary(results, judged, ram),
    plan: plan(results, result, ram),
    labels: {
      runtime: words.coded('runtime', result.runtime),
      capacity: words.coded('capacity', result.capacity),
      bandwidth: words.coded('bandwidth', device.bandwidth_class),
      stack: words.coded('stack', result.stack),
      bottleneck: words.coded('bottleneck', judged.bottleneck),
    },
    result: results.viewRow(result),
    memory: { ...members(result, memoryMembers), runtime_gib: result.runtime_less_vision_gib },
    score_parts: {
      ...members(result, [
        'quality',
        'quant_factor',
        'speed_factor',
        'fit_factor',
        'context_factor',
      ]),
      quality_basis: model.quality_basis,
    },
    marks: marks(results, result),
    demo: demo(results, result),
    limits: limits(results, judged),
    workloads: indexes.workloads.all.map((use) => ({
      workload: use.slug,
      name: use.name,
      ...tableLine(results, resultFor(use.slug)),
    })),
    commands: commands(results, result),
    faq: faq(
      results,
      result,
      indexes.workloads.bySlug.has('coding') ? resultFor('coding') : undefined,
    ),
  };
}

/**
 * @param {ModelResults} results the model's
 * @param {Doc.DeviceSummary} deviceSummary
 * @param {PageChoice} choice
 * @returns {Doc.Page}
 */
export function buildPage(results, deviceSummary, choice) {
  const { indexes, model } = results;
  const { words, defaults } = indexes;
  const { hardware } = deviceSummary;
  const { quant, workload = defaults.workload, mode = defaults.mode } = choice;
  // A quant's results are for the workload's context and the device's own RAM.
  const plain = quant && results.result(hardware, workload, quant);
  const context = plain ? undefined : choice.context;
  const holds = !plain || holdsWith(plain, indexes.hardware.get(hardware), choice.ram);
  const ram = holds ? choice.ram : undefined;
  /** @type {(use: string) => FullResult} */
  const resultFor = (use) =>
    quant ? results.result(hardware, use, quant) : results.planOrBest(hardware, use, { ram });
  const result = context ? results.plan(hardware, workload, { context, ram }) : resultFor(workload);
  const judged = results.judged(result);
  const steps = improvements(results, result);
  const lists = bestHardware(results, workload, mode);
  const offered = upgrades(results, result);
  const answer = answerOf(results, result, resultFor, ram);

  return {
    ...answer,
    mode: members(indexes.modes.get(mode), ['slug', 'name', 'description']),
    improvements: steps,
    steps_note: steps.length === 0 ? words.coded('page', judged.steps_note) : null,
    trades: trades(results, result),
    alternatives: alternatives(results, deviceSummary, result, mode),
    crowd: crowd(results, result),
    quants: quantTable(results, result),
    ...builds(results, result),
    plans: plansByRam(results, result, context),
    context_ladder: contextLadder(results, hardware, ram),
    context_fits: contextLadder(results, hardware),
    ...serving(results, result),
    more_models: moreModels(results, deviceSummary, workload, mode),
    variants: model.variants ?? [],
    variant_of: null,
    best_hardware: lists,
    upgrades: offered,
    price_note: priceNote(indexes, [...offered, ...lists.best, ...lists.per_dollar]),
    costs: costs(results, result),
    links: links(answer.slug, result),
  };
}
