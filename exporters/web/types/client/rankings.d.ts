/**
 * The models that run on a device, best first.
 * @param {Indexes} indexes
 * @param {Doc.DeviceSummary} summary
 * @param {string} workload
 * @param {string} mode
 */
export function rankedModels(indexes: Indexes, summary: Doc.DeviceSummary, workload: string, mode: string): any[];
/**
 * The devices that run a model, best first.
 * @param {ModelResults} results
 * @param {string} workload
 * @param {string} mode
 */
export function rankedHardware(results: ModelResults, workload: string, mode: string): {
    rent_usd_per_hour: number | null;
    tok_s_per_machine_usd: number | null;
    price_usd: number | null;
    estimated_usd: number | null;
    machine_usd: number | null;
    price_text: string;
    hardware: string;
    name: string;
    launch_price_usd: number | null;
    quant: Doc.Slug;
    fit: Doc.Fit;
    grade: Doc.Grade;
    score: number;
    required_gib: number;
    decode_tok_s: number;
    ttft_ms: number | null;
    max_users: number | null;
    tok_s_per_usd: number | null;
    tok_s_per_watt: number | null;
    safe_context_tokens: number | null;
    rank_scores: Array<number> | null;
    suitability: Doc.Suitability;
    crowd_decode_tok_s: number | null;
    crowd_ttft_ms: number | null;
    serving_limit: Doc.ServingLimit;
    recommended_quant: string;
    summary_quant: string;
    highest_quant: string | null;
    alternatives: Doc.AlternativeKind[];
    rank_score: number;
}[];
/**
 * The best other models for the device. The reference pages list larger ones instead, by quality.
 * @param {ModelResults} results
 * @param {Doc.DeviceSummary} summary
 * @param {string} workload
 * @param {string} mode
 * @returns {Doc.ListedModel[]}
 */
export function moreModels({ indexes, model, shard }: ModelResults, summary: Doc.DeviceSummary, workload: string, mode: string): Doc.ListedModel[];
/**
 * @param {ModelResults} results
 * @param {string} workload
 * @param {string} mode
 * @returns {Doc.Page['best_hardware']}
 */
export function bestHardware({ indexes, shard }: ModelResults, workload: string, mode: string): Doc.Page["best_hardware"];
/**
 * Those that the pick names. A smaller relative is the best ranked, and only if it scores more.
 * @param {ModelResults} results
 * @param {Doc.DeviceSummary} summary
 * @param {FullResult} result
 * @param {string} mode
 * @returns {Doc.Alternative[]}
 */
export function alternatives(results: ModelResults, summary: Doc.DeviceSummary, { hardware, workload, score }: FullResult, mode: string): Doc.Alternative[];
import type { Indexes } from './dataset.js';
import type * as Doc from './fitgrid.js';
import type { ModelResults } from './results.js';
import type { FullResult } from './results.js';
