// Puts a shard's rows back together. Everything here is a look-up.

/** @import * as Doc from '../schemas/fitgrid.js' */
/** @import { Indexes } from './dataset.js' */
import { members, NotExported, record } from './rows.js';

/**
 * A result, with the rest of its need, its device's support and its memory figures.
 * @typedef {Doc.Result & Need & Doc.Support & Doc.PageColumns & { plan: PlanRow | null }} FullResult
 */

/** @typedef {Doc.Need & Doc.Setup & Doc.ShardNeed} Need */

/**
 * @typedef {{ task: number, least_ram_gib: number, need: number, ease: number | null,
 *   full_decode_tok_s: number | null, full_prompt_s: number | null, result: Doc.Row }} PlanRow
 */

/** @typedef {{ need: number, machine_words: number }} CommandKeys */

/**
 * Which plan: at a rung's `context` in place of the workload's, and with `ram` GiB in place of the
 * device's own. With 0, it is wholly on the device.
 * @typedef {{ context?: number, ram?: number }} Circumstances
 */
/** @typedef {Doc.Standing & Doc.PickColumns & { recommended_quant: string, summary_quant: string, highest_quant: string | null, alternatives: Doc.AlternativeKind[] }} Choices */

/** @param {Doc.Fit} fit */
export const runs = (fit) => fit !== 'too_heavy' && fit !== 'unsupported';

export class ModelResults {
  /**
   * @param {Indexes} indexes
   * @param {Doc.Shard} shard
   */
  constructor(indexes, shard) {
    this.indexes = indexes;
    this.shard = shard;
    this.model = indexes.models.get(shard.model);
  }

  /**
   * @param {string} hardware
   * @param {string} workload
   */
  #pair(hardware, workload) {
    const { indexes, shard } = this;
    return shard.pairs[indexes.hardware.get(hardware).slug][indexes.workloads.get(workload).slug];
  }

  /**
   * @param {string} hardware
   * @param {string} workload
   * @returns {Choices}
   */
  pick(hardware, workload) {
    return record(this.shard.columns.pick, this.#pair(hardware, workload).pick);
  }

  /**
   * @param {string} hardware
   * @param {string} workload
   * @param {string} quant
   * @returns {FullResult}
   */
  result(hardware, workload, quant) {
    const { shard } = this;
    const { support, quants } = this.indexes;
    const place = shard.quants.indexOf(quants.get(quant).slug);
    return this.joined(hardware, workload, this.#pair(hardware, workload).results[place], {
      ...record(support.columns, support.hardware[hardware][place]),
      ...record(shard.columns.needs, shard.needs[workload][place]),
      plan: null,
    });
  }

  /**
   * @protected
   * @type {(hardware: string, workload: string, row: Doc.Row, rest: object) => FullResult}
   */
  joined(hardware, workload, row, rest) {
    const { shard, model } = this;
    const { columns } = shard;
    const own = record(columns.results, row);
    const pick = shard.pairs[hardware][workload] && this.pick(hardware, workload);
    return {
      ...rest,
      ...record(columns.outcomes, shard.outcomes[own.outcome]),
      // After the need, whose weights_gib counts an embedding that may stay in host RAM.
      ...record(columns.memory, shard.memory[own.memory]),
      ...own,
      model: model.slug,
      hardware,
      workload,
      shape_basis: model.shape_basis,
      recommended_quant: pick?.recommended_quant,
      highest_quant: pick?.highest_quant,
    };
  }

  /** @type {(key: number) => Need} */
  need(key) {
    return record(this.shard.columns.needs, this.shard.plan_needs[key]);
  }

  /**
   * The RAM that a page assumes: a card's host's, or else the memory of the machine itself.
   * @param {string} hardware
   * @param {number} [ram]
   */
  installedRam(hardware, ram) {
    const { host_ram_gib, memory_gib } = this.indexes.hardware.get(hardware);
    return host_ram_gib === null ? memory_gib : (ram ?? host_ram_gib);
  }

  /**
   * The best way to run it.
   * @param {string} hardware
   * @param {string} workload
   * @param {Circumstances} [circumstances]
   * @returns {FullResult}
   */
  plan(hardware, workload, { context, ram } = {}) {
    const { indexes, shard } = this;
    // The rungs' workload may be one that a filter left out.
    const slug = context ? workload : indexes.workloads.get(workload).slug;
    const { rows, support } = shard.plans[indexes.hardware.get(hardware).slug];
    const task = shard.tasks.findIndex(
      (each) =>
        each.workload === slug && (context ? each.context_tokens === context : each.is_usual),
    );
    if (task < 0)
      throw new NotExported(`This export has no plan for ${slug} at ${context} tokens.`);
    const installed = this.installedRam(hardware, ram);
    /** @type {PlanRow} */
    const plan = rows
      .map((row) => record(shard.columns.plans, /** @type {Doc.Row} */ (row)))
      .findLast((row) => row.task === task && row.least_ram_gib <= installed);
    const need = this.need(plan.need);
    const budget = record(shard.columns.support, support[need.runtime]);
    return this.joined(hardware, slug, plan.result, { ...budget, ...need, plan });
  }

  /**
   * Whether it is a plan for another context or size of RAM than the usual plan's.
   * @param {FullResult} result
   */
  isOtherPlan({ hardware, workload, plan }) {
    const usual = this.plan(hardware, workload).plan;
    return plan !== null && plan.result !== usual?.result;
  }

  /**
   * The plan or, if a filter left its quant out, the best-scoring result that was kept.
   * @param {string} hardware
   * @param {string} workload
   * @param {Circumstances} [circumstances]
   */
  planOrBest(hardware, workload, circumstances) {
    const { quants, has_all_quants } = this.shard;
    const plan = this.plan(hardware, workload, circumstances);
    if (has_all_quants || quants.includes(plan.quant)) return plan;
    return quants
      .map((quant) => this.result(hardware, workload, quant))
      .reduce((best, next) => (next.score > best.score ? next : best));
  }

  /**
   * The reference pages judge a plan at a smaller quant if theirs is too heavy.
   * @param {FullResult} result
   */
  judged(result) {
    const { hardware, workload, plan, recommended_quant } = result;
    const { summary_quant: quant } = this.pick(hardware, workload);
    const isOther = plan && quant !== recommended_quant && this.shard.quants.includes(quant);
    return isOther ? this.result(hardware, workload, quant) : result;
  }

  /**
   * Each tool's command, the surest first. Its two halves' parts are joined in turn.
   * @param {{ recipes: number }} need
   * @param {number} machineWords
   */
  commands({ recipes }, machineWords) {
    const { columns, machine_words } = this.shard;
    return machine_words[machineWords].map((row) => {
      const machine = record(columns.machine_words, row);
      const recipe = record(columns.recipes, this.shard.recipes[recipes][machine.recipe_place]);
      const { preparation, weights, options, ending, tool, download_gib } = recipe;
      const { program, sizes, placement } = machine;
      /** @type {string[]} */
      const notes = [...machine.leading_notes, ...recipe.notes, ...machine.notes];
      const command = [preparation, program, weights, sizes, options, placement, ending].join('');
      return { tool, command, notes, download_gib };
    });
  }

  /** @type {(need: { recipes: number }, machineWords: number) => string | null} */
  firstCommand(need, machineWords) {
    return this.commands(need, machineWords)[0]?.command ?? null;
  }

  /**
   * Only the columns of the `results` view.
   * @param {FullResult} result
   * @returns {Doc.Result}
   */
  viewRow(result) {
    return members(result, /** @type {(keyof Doc.Result)[]} */ (this.shard.columns.view));
  }

  /**
   * @param {string} hardware
   * @param {string} workload
   * @returns {(Doc.Step & CommandKeys)[]}
   */
  steps(hardware, workload) {
    const { columns, steps } = this.shard;
    return this.#pair(hardware, workload).steps.map((place) => record(columns.steps, steps[place]));
  }

  /**
   * @param {string} hardware
   * @param {string} workload
   * @returns {Doc.Upgrade[]}
   */
  upgrades(hardware, workload) {
    const { columns, upgrades } = this.shard;
    return this.#pair(hardware, workload).upgrades.map((place) =>
      record(columns.upgrades, upgrades[place]),
    );
  }

  /**
   * The plan at each context, with the device's own RAM.
   * @param {string} hardware
   * @returns {Doc.Rung[]}
   */
  ladder(hardware) {
    const { indexes, shard } = this;
    const rows = shard.ladders[indexes.hardware.get(hardware).slug].best;
    return rows.map((row) => {
      const { outcome, ...own } = record(shard.columns.rungs, row);
      return { ...record(shard.columns.rung_outcomes, shard.rung_outcomes[outcome]), ...own };
    });
  }

  /**
   * @param {string} hardware
   * @param {string} workload
   * @returns {(Doc.Serving & CommandKeys & { host_ram_gib: number })[]}
   */
  serving(hardware, workload) {
    const rows = this.#pair(hardware, workload).serving;
    return rows.map((row) => record(this.shard.columns.serving, row));
  }

  /**
   * All that the wording can name: the result, and the names and targets around it.
   * @param {FullResult} result
   * @param {number} [ram]
   */
  facts(result, ram) {
    const { words, hardware, workloads } = this.indexes;
    const workload = workloads.get(result.workload);
    return {
      ...result,
      runtime: words.text('runtime', result.runtime),
      fit_text: words.text('fit', result.fit),
      model_name: this.model.name,
      hardware_name: hardware.get(result.hardware).name,
      computer_ram_gib: this.installedRam(result.hardware, ram),
      workload_name: workload.name,
      workload_context_tokens: workload.context_tokens,
      target_decode_tok_s: workload.target_decode_tok_s,
      target_ttft_ms: workload.target_ttft_ms,
      context_limit_tokens: this.model.context_limit,
      min_decode_tok_s: workload.min_decode_tok_s,
      speed_digits: this.shard.speed_digits,
      shape_note: this.model.shape_note,
    };
  }
}
