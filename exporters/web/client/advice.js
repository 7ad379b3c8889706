// A result's stored advice, in words. This only chooses sentences; nothing is decided here.

/** @import * as Doc from '../schemas/fitgrid.js' */
/** @import { FullResult, ModelResults } from './results.js' */
import { setupText } from './plan.js';
import { priceMembers, purchaseCost } from './prices.js';
import { runs } from './results.js';

/**
 * @param {ModelResults} results
 * @param {FullResult} result
 */
export function limits(results, result) {
  const { words } = results.indexes;
  const facts = results.facts(result);
  const notes = result.limits.map((code) => words.coded('limit', code, facts));
  if (result.unsupported_reason)
    notes.push(words.coded('unsupported', result.unsupported_reason, facts));
  return { headline: words.coded('headline', result.bottleneck), notes };
}

/**
 * @param {ModelResults} results
 * @param {FullResult} result
 */
export function marks(results, result) {
  const facts = results.facts(result);
  return result.marks.map((code) => results.indexes.words.coded('mark', code, facts));
}

/**
 * @param {ModelResults} results
 * @param {Omit<Doc.Step, 'code'> & { code: string, need: number, machine_words: number }} step
 * @param {FullResult} from
 * @returns {Doc.Improvement}
 */
function improvement(results, step, from) {
  const { code, needs_host, is_beside, need: key, machine_words, ...leadsTo } = step;
  const { words, namedHardware, hardware } = results.indexes;
  const { speed_digits } = results.shard;
  const here = { host_ram_gib: from.host_ram_gib ?? 0, speed_digits };
  if (leadsTo.new_hardware === null)
    return { ...words.coded('step', code, here), gain: null, command: null, outcome: null };
  const { purchase, new_gpu_memory_mib: mib } = leadsTo;
  const paid =
    purchase &&
    purchaseCost(
      results.indexes,
      { purchase, needs_host, is_beside },
      from.hardware,
      leadsTo.new_hardware,
    );
  const outcome = /** @type {Doc.StepOutcome} */ ({ ...leadsTo, cost_usd: paid?.cost_usd ?? null });
  Reflect.deleteProperty(outcome, 'is_trade');
  if (is_beside) outcome.new_hardware = `${from.hardware}+${leadsTo.new_hardware}`;
  const need = results.need(key);
  const facts = {
    ...here,
    ...outcome,
    ...paid,
    new_hardware_name: namedHardware.get(leadsTo.new_hardware).name,
    new_fit_text: words.text('fit', outcome.new_fit),
    ram_size: outcome.new_host_ram_gib,
    gpu_memory_gib: Number(mib) / 1024,
    gpu_memory_pages: Number(mib) * 256,
    setup: setupText(words, need),
  };
  const bought = is_beside ? 'beside' : purchase;
  const variant = mib ? hardware.get(from.hardware).vendor : bought;
  const change = words.variant('step', code, variant ?? '', facts);
  const staysAsItWas = runs(from.fit) && facts.setup === setupText(words, from);
  return {
    code,
    text: staysAsItWas ? change : `${change} ${words.text('plan', 'then', facts)}`,
    gain: words.text('gain', 'step', facts),
    command: results.firstCommand(need, machine_words),
    outcome,
  };
}

/** @param {FullResult} best */
const stepTo = (best) => ({
  code: 'recommended_quant',
  new_hardware: best.hardware,
  new_quant: best.quant,
  new_context_tokens: best.context_tokens,
  new_fit: best.fit,
  new_score: best.score,
  new_required_gib: best.required_gib,
  new_decode_tok_s: best.decode_tok_s,
  new_ttft_ms: best.ttft_ms,
  new_runtime: best.runtime,
  new_host_ram_gib: null,
  new_gpu_memory_mib: null,
  purchase: null,
  needs_host: /** @type {const} */ (0),
  is_beside: /** @type {const} */ (0),
  is_trade: /** @type {const} */ (0),
  need: best.plan?.need ?? 0,
  machine_words: best.machine_words,
});

/**
 * Steps start from the plan for the workload's own context.
 * @type {(results: ModelResults, result: FullResult) => ReturnType<ModelResults['steps']>}
 */
function stepsFrom(results, { hardware, workload, plan }) {
  return plan && !results.shard.tasks[plan.task].is_usual ? [] : results.steps(hardware, workload);
}

/**
 * The pick's steps that raise the result's score. For a quant that scores less than the plan, the
 * first is to the plan.
 * @param {ModelResults} results
 * @param {FullResult} result
 */
export function improvements(results, result) {
  const { hardware, workload } = result;
  const toPlan = result.has_better_quant ? [stepTo(results.plan(hardware, workload))] : [];
  const steps = stepsFrom(results, result).filter(
    (step) => !step.is_trade && (step.new_score === null || step.new_score > result.score),
  );
  return [...toPlan, ...steps].map((step) => improvement(results, step, results.judged(result)));
}

/**
 * Only on the plan's own page, since they start from it.
 * @param {ModelResults} results
 * @param {FullResult} result
 */
export function trades(results, result) {
  return stepsFrom(results, result)
    .filter((step) => step.is_trade && isPicked(results, result))
    .map((step) => improvement(results, step, result));
}

/**
 * Whether it is the plan for the workload's own context and the device's own RAM.
 * @type {(results: ModelResults, result: FullResult) => boolean}
 */
const isPicked = (results, result) => result.plan !== null && !results.isOtherPlan(result);

/**
 * What each user gets when `max_users` ask at once.
 * @param {ModelResults} results
 * @param {FullResult} result
 * @returns {Doc.Crowd | null}
 */
export function crowd(results, result) {
  if (result.max_users === null || result.max_users < 2) return null;
  const pick = results.pick(result.hardware, result.workload);
  const timed = isPicked(results, result) && pick.crowd_ttft_ms !== null ? pick : null;
  const facts = { ...timed, ...results.facts(result) };
  return {
    users: result.max_users,
    decode_tok_s: timed?.crowd_decode_tok_s ?? null,
    ttft_ms: timed?.crowd_ttft_ms ?? null,
    text: results.indexes.words.text('page', timed ? 'crowd' : 'crowd_untimed', facts),
  };
}

/**
 * @param {ModelResults} results
 * @param {FullResult} result
 * @returns {Doc.ListedUpgrade[]}
 */
export function upgrades(results, { hardware, workload }) {
  const { words, namedHardware } = results.indexes;
  return results.upgrades(hardware, workload).map(({ needs_host, is_beside, ...upgrade }) => {
    const { name, launch_price_usd } = namedHardware.get(upgrade.hardware);
    const reasons = upgrade.reasons.map((code) => words.coded('upgrade', code, upgrade));
    return {
      ...upgrade,
      ...priceMembers(results.indexes, upgrade.hardware),
      ...purchaseCost(
        results.indexes,
        { ...upgrade, needs_host, is_beside },
        hardware,
        upgrade.hardware,
      ),
      hardware: is_beside ? `${hardware}+${upgrade.hardware}` : upgrade.hardware,
      name: is_beside ? `${namedHardware.get(hardware).name} + ${name}` : name,
      launch_price_usd,
      decode_tok_s: upgrade.decode_tok_s ?? 0,
      reasons,
    };
  });
}

/**
 * @param {ModelResults} results
 * @param {FullResult} result
 * @param {FullResult} [coding] the pair under the coding workload, if the export has one
 * @returns {Doc.Question[]}
 */
export function faq(results, result, coding) {
  const { words } = results.indexes;
  /** @param {{ fit: Doc.Fit }} what */
  const yesOrNo = ({ fit }) => (runs(fit) ? 'yes' : 'no');
  const planned = results.plan(result.hardware, result.workload);
  const setup = setupText(words, planned);
  /** @type {(code: string, variant: string, about?: FullResult) => Doc.Question} */
  const entry = (code, variant, about = result) => ({
    code,
    question: words.text('faq_question', code, results.facts(about)),
    answer: words.variant('faq_answer', code, variant, { ...results.facts(about), setup }),
  });
  return [
    entry('can_run', yesOrNo(result)),
    entry('memory', ''),
    entry('quant', yesOrNo(planned)),
    entry('speed', yesOrNo(result)),
    ...(coding ? [entry('coding', yesOrNo(coding), coding)] : []),
    entry('context', result.context_answer),
  ];
}

/**
 * @param {ModelResults} results
 * @param {FullResult} result
 * @returns {Doc.RunCommand[]}
 */
export function commands(results, result) {
  const { words } = results.indexes;
  return results.commands(result, result.machine_words).map(({ notes, ...run }) => {
    const facts = { ...run, quant: result.quant, context: result.context_tokens };
    const said = notes.map((note) =>
      words.variant('command_note', note, result.command_variant, facts),
    );
    return {
      ...run,
      tool_name: words.text('tool', run.tool),
      note: said.filter(Boolean).join(' ') || null,
      download_gib: run.download_gib || null,
    };
  });
}
