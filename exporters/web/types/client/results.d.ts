export function runs(fit: Doc.Fit): fit is "runs_well" | "tight_fit" | "offload" | "compromised";
export class ModelResults {
    /**
     * @param {Indexes} indexes
     * @param {Doc.Shard} shard
     */
    constructor(indexes: Indexes, shard: Doc.Shard);
    indexes: {
        models: import("./rows.js").Index<Doc.Model>;
        hardware: import("./rows.js").Index<Doc.Device>;
        namedHardware: import("./rows.js").Index<Doc.NamedDevice>;
        quants: import("./rows.js").Index<Doc.Quant>;
        workloads: import("./rows.js").Index<Doc.Workload>;
        modes: import("./rows.js").Index<Doc.Mode>;
        defaults: {
            workload: string;
            mode: string;
        };
        support: Doc.SupportIndex;
        prices: Doc.PriceIndex;
        words: import("./wording.js").Words;
    };
    shard: Doc.Shard;
    model: Doc.Model;
    /**
     * @param {string} hardware
     * @param {string} workload
     * @returns {Choices}
     */
    pick(hardware: string, workload: string): Choices;
    /**
     * @param {string} hardware
     * @param {string} workload
     * @param {string} quant
     * @returns {FullResult}
     */
    result(hardware: string, workload: string, quant: string): FullResult;
    protected joined(hardware: string, workload: string, row: Doc.Row, rest: object): FullResult;
    need(key: number): Need;
    /**
     * The RAM that a page assumes: a card's host's, or else the memory of the machine itself.
     * @param {string} hardware
     * @param {number} [ram]
     */
    installedRam(hardware: string, ram?: number): number;
    /**
     * The best way to run it.
     * @param {string} hardware
     * @param {string} workload
     * @param {Circumstances} [circumstances]
     * @returns {FullResult}
     */
    plan(hardware: string, workload: string, { context, ram }?: Circumstances): FullResult;
    /**
     * Whether it is a plan for another context or size of RAM than the usual plan's.
     * @param {FullResult} result
     */
    isOtherPlan({ hardware, workload, plan }: FullResult): boolean;
    /**
     * The plan or, if a filter left its quant out, the best-scoring result that was kept.
     * @param {string} hardware
     * @param {string} workload
     * @param {Circumstances} [circumstances]
     */
    planOrBest(hardware: string, workload: string, circumstances?: Circumstances): FullResult;
    /**
     * The reference pages judge a plan at a smaller quant if theirs is too heavy.
     * @param {FullResult} result
     */
    judged(result: FullResult): FullResult;
    /**
     * Each tool's command, the surest first. Its two halves' parts are joined in turn.
     * @param {{ recipes: number }} need
     * @param {number} machineWords
     */
    commands({ recipes }: {
        recipes: number;
    }, machineWords: number): {
        tool: any;
        command: string;
        notes: string[];
        download_gib: any;
    }[];
    firstCommand(need: {
        recipes: number;
    }, machineWords: number): string | null;
    /**
     * Only the columns of the `results` view.
     * @param {FullResult} result
     * @returns {Doc.Result}
     */
    viewRow(result: FullResult): Doc.Result;
    /**
     * @param {string} hardware
     * @param {string} workload
     * @returns {(Doc.Step & CommandKeys)[]}
     */
    steps(hardware: string, workload: string): (Doc.Step & CommandKeys)[];
    /**
     * @param {string} hardware
     * @param {string} workload
     * @returns {Doc.Upgrade[]}
     */
    upgrades(hardware: string, workload: string): Doc.Upgrade[];
    /**
     * The plan at each context, with the device's own RAM.
     * @param {string} hardware
     * @returns {Doc.Rung[]}
     */
    ladder(hardware: string): Doc.Rung[];
    /**
     * @param {string} hardware
     * @param {string} workload
     * @returns {(Doc.Serving & CommandKeys & { host_ram_gib: number })[]}
     */
    serving(hardware: string, workload: string): (Doc.Serving & CommandKeys & {
        host_ram_gib: number;
    })[];
    /**
     * All that the wording can name: the result, and the names and targets around it.
     * @param {FullResult} result
     * @param {number} [ram]
     */
    facts(result: FullResult, ram?: number): {
        runtime: string;
        fit_text: string;
        model_name: string;
        hardware_name: string;
        computer_ram_gib: number;
        workload_name: string;
        workload_context_tokens: number;
        target_decode_tok_s: number;
        target_ttft_ms: number;
        context_limit_tokens: number | null;
        min_decode_tok_s: number;
        speed_digits: number | null;
        shape_note: string | null;
        model: Doc.Slug;
        hardware: Doc.Slug;
        quant: Doc.Slug;
        workload: Doc.Slug;
        fit: Doc.Fit;
        grade: Doc.Grade;
        score: number;
        required_gib: number;
        available_gib: number;
        weights_gib: number;
        kv_cache_gib: number;
        runtime_gib: number;
        headroom_gib: number;
        host_ram_gib: number | null;
        decode_tok_s: number | null;
        prefill_tok_s: number | null;
        ttft_ms: number | null;
        safe_context_tokens: number | null;
        bottleneck: Doc.Bottleneck;
        verdict: Doc.Verdict;
        capacity: Doc.Capacity;
        limits: Array<Doc.Limit>;
        unsupported_reason: Doc.Unsupported | null;
        context_tokens: number;
        context_cut: 0 | 1;
        vision_gib: number | null;
        placement: Doc.PlacementKind;
        offload_pct: number | null;
        gpu_layers: number | null;
        cpu_moe_layers: number | null;
        offload_context_tokens: number | null;
        decode_low_tok_s: number | null;
        decode_high_tok_s: number | null;
        prefill_low_tok_s: number | null;
        prefill_high_tok_s: number | null;
        ttft_low_ms: number | null;
        ttft_high_ms: number | null;
        cold_start_ms: number | null;
        evidence: Doc.Evidence | null;
        max_users: number | null;
        shape_basis: Doc.ShapeBasis;
        weights_basis: Doc.WeightsBasis;
        mxfp4_experts: 0 | 1;
        speed_factor: number | null;
        fit_factor: number | null;
        quant_table_score: number;
        quant_table_grade: Doc.Grade;
        recommended_quant: Doc.Slug;
        highest_quant: Doc.Slug | null;
        prompt_tokens: number | null;
        depth_tokens: number | null;
        embedding_gib: number;
        recurrent_gib: number | null;
        compute_gib: number | null;
        q8_cache_saving_gib: number | null;
        smaller_quant: Doc.Slug | null;
        smaller_quant_saving_gib: number | null;
        load_ms: number | null;
        quality: number;
        quant_factor: number | null;
        context_factor: number | null;
        thinking_tokens: number | null;
        supply: Doc.Supply;
        label: string | null;
        repo: string | null;
        file_name: string | null;
        weights_bytes: number | null;
        kv_type: Doc.KvType;
        speculative: Doc.Speculative;
        vision: 0 | 1;
        micro_batch_tokens: number | null;
        bits: number;
        split_mode: Doc.SplitMode;
        tunings: Array<Doc.Tuning>;
        is_build: 0 | 1;
        recipes: number;
        backend: Doc.Backend | null;
        stack: Doc.Stack;
        overhead_gib: number;
        usable_host_ram_gib: number | null;
        flops_assumed: 0 | 1;
        gpus: number;
        runtime_less_vision_gib: number;
        over_gib: number;
        used_pct: number | null;
        marks: Array<Doc.Mark>;
        summary: Doc.Summary;
        context_answer: Doc.ContextAnswer;
        command_variant: Doc.CommandVariant;
        machine_words: number;
        has_better_quant: 0 | 1;
        steps_note: Doc.StepsNote;
        standpoint: Doc.Standpoint;
        is_lossless: 0 | 1;
        plan: PlanRow | null;
    };
    #private;
}
/**
 * A result, with the rest of its need, its device's support and its memory figures.
 */
export type FullResult = Doc.Result & Need & Doc.Support & Doc.PageColumns & {
    plan: PlanRow | null;
};
export type Need = Doc.Need & Doc.Setup & Doc.ShardNeed;
export type PlanRow = {
    task: number;
    least_ram_gib: number;
    need: number;
    ease: number | null;
    full_decode_tok_s: number | null;
    full_prompt_s: number | null;
    result: Doc.Row;
};
export type CommandKeys = {
    need: number;
    machine_words: number;
};
/**
 * Which plan: at a rung's `context` in place of the workload's, and with `ram` GiB in place of the
 * device's own. With 0, it is wholly on the device.
 */
export type Circumstances = {
    context?: number;
    ram?: number;
};
export type Choices = Doc.Standing & Doc.PickColumns & {
    recommended_quant: string;
    summary_quant: string;
    highest_quant: string | null;
    alternatives: Doc.AlternativeKind[];
};
import type * as Doc from './fitgrid.js';
import type { Indexes } from './dataset.js';
