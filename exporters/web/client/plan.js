// What a page says of plans. It mirrors exporters/page/plan.cpp, and a test holds the two equal.

/** @import * as Doc from '../schemas/fitgrid.js' */
/** @import { FullResult, ModelResults, Need } from './results.js' */
/** @import { Words } from './wording.js' */
import { members } from './rows.js';

export const usualRamSizes = [16, 32, 64, 128, 256];

/** @param {Doc.Fit} fit */
export const isOnDevice = (fit) => fit === 'runs_well' || fit === 'tight_fit';

/**
 * Whether a result for the device's usual RAM is also true with `ram` GiB. The system keeps no more
 * of a smaller RAM for itself.
 * @param {Pick<FullResult, 'fit' | 'runtime' | 'required_gib'> & Partial<Pick<FullResult, 'available_gib' | 'host_ram_gib' | 'usable_host_ram_gib'>>} result
 * @param {{ host_ram_gib: number | null }} device
 * @param {number} [ram]
 */
export function holdsWith(result, { host_ram_gib: usual }, ram) {
  const { fit, runtime, required_gib } = result;
  if (ram === undefined || usual === null || runtime !== 'llama.cpp') return true;
  if (isOnDevice(fit) || fit === 'unsupported') return true;
  if (fit === 'too_heavy') return ram <= usual || required_gib > Number(result.available_gib) + ram;
  return (
    ram >= usual || Number(result.host_ram_gib) <= Number(result.usable_host_ram_gib) - usual + ram
  );
}

/**
 * The words of those of a need's tunings that the group has any for.
 * @type {(words: Words, group: string, need: Need) => string[]}
 */
const tuningWords = (words, group, need) =>
  need.tunings
    .filter((name) => words.has(group, name))
    .map((name) => words.variant(group, name, need.kv_type, need));

/**
 * "UD-Q4_K_XL under llama.cpp (q8_0 cache, text only)"
 * @type {(words: Words, need: Need) => string}
 */
export const setupText = (words, need) =>
  words.text('plan', need.tunings.length === 0 ? 'plain' : 'tuned', {
    build: need.label ?? need.quant,
    runtime: words.text('runtime', need.runtime),
    tunings: tuningWords(words, 'tuning', need).join(', '),
  });

/**
 * How the result is set up, what that gives up, and the RAM that it rests on.
 * @param {ModelResults} results
 * @param {FullResult} result
 * @param {number} [ram]
 * @returns {Doc.Plan}
 */
export function plan(results, result, ram) {
  const { words } = results.indexes;
  const restsOnRam =
    result.usable_host_ram_gib !== null &&
    !['runs_well', 'tight_fit', 'unsupported'].includes(result.fit);
  return {
    ...members(result, ['label', 'repo', 'file_name', 'weights_bytes', 'bits']),
    ...members(result, ['kv_type', 'speculative', 'vision', 'micro_batch_tokens']),
    split_mode: result.gpus > 1 ? result.split_mode : null,
    command: results.firstCommand(result, result.machine_words),
    ease: result.plan?.ease ?? null,
    installed_ram_gib: results.installedRam(result.hardware, ram),
    is_best: result.plan !== null,
    text: setupText(words, result),
    gives_up: tuningWords(words, 'gives_up', result).join(' ') || null,
    ram_note: restsOnRam ? words.text('plan', 'ram', results.facts(result, ram)) : null,
  };
}

/**
 * The plan with each size of RAM.
 * @type {(results: ModelResults, result: FullResult, context?: number) => Doc.RamLine[]}
 */
export function plansByRam(results, { hardware, workload }, context) {
  const { words } = results.indexes;
  const sizes = [undefined, ...usualRamSizes].map((ram) => results.installedRam(hardware, ram));
  return [...new Set(sizes)]
    .filter((ram) => ram > 0)
    .sort((a, b) => a - b)
    .map((ram) => {
      const planned = results.plan(hardware, workload, { context, ram });
      return {
        ...members(planned, ['quant', 'fit', 'grade', 'score', 'host_ram_gib', 'decode_tok_s']),
        installed_ram_gib: ram,
        fit_text: words.text('fit', planned.fit),
        text: setupText(words, planned),
      };
    });
}

/**
 * The plan at each rung.
 * @type {(results: ModelResults, hardware: string, ram?: number) => Doc.RungLine[]}
 */
export function contextLadder(results, hardware, ram) {
  return results.shard.tasks
    .filter((task) => task.is_rung)
    .map(({ workload, context_tokens: context }) => {
      const rung = results.plan(hardware, workload, { context, ram });
      const isOffloaded = Number(rung.host_ram_gib) > 0;
      return {
        ...members(rung, ['quant', 'kv_type', 'context_tokens', 'fit', 'placement', 'evidence']),
        ...members(rung, ['required_gib', 'score']),
        decode_tok_s: rung.plan?.full_decode_tok_s ?? null,
        full_prompt_s: rung.plan?.full_prompt_s ?? null,
        host_ram_gib: isOffloaded ? rung.host_ram_gib : null,
        gpu_layers: isOffloaded ? rung.gpu_layers : null,
        cpu_moe_layers: isOffloaded ? rung.cpu_moe_layers : null,
        text: setupText(results.indexes.words, rung),
      };
    });
}

/** @type {(results: ModelResults, result: FullResult) => Pick<Doc.Page, 'serving' | 'serving_note'>} */
export function serving(results, result) {
  const { words } = results.indexes;
  const levels = results.serving(result.hardware, result.workload);
  const { serving_limit: code } = results.pick(result.hardware, result.workload);
  const users = 4 ** levels.length;
  const facts = { ...results.facts(result), users };
  return {
    serving: levels.map((level) => ({
      ...members(level, ['users', 'quant', 'decode_tok_s', 'total_tok_s', 'ttft_ms']),
      text: setupText(words, results.need(level.need)),
      command: results.firstCommand(results.need(level.need), level.machine_words),
    })),
    serving_note:
      code === 'none'
        ? null
        : { code, text: words.variant('serving_limit', code, String(users), facts) },
  };
}
