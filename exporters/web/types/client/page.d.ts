/**
 * The members of a page that rest on its result, and on that of each other workload. A variant's
 * page has no others.
 * @param {ModelResults} results
 * @param {FullResult} result
 * @param {(workload: string) => FullResult} resultFor
 * @param {number} [ram]
 */
export function answerOf(results: ModelResults, result: FullResult, resultFor: (workload: string) => FullResult, ram?: number): {
    slug: string;
    estimator: Doc.Estimator;
    title: string;
    model: Pick<Doc.Model, "slug" | "name" | "params_b" | "organization" | "hf_repo" | "active_params_b" | "layers" | "context_limit" | "license" | "released" | "capabilities">;
    hardware: Pick<Doc.Device, "host_ram_gib" | "slug" | "name" | "launch_price_usd" | "vendor" | "memory_kind" | "gpu_count" | "memory_gib" | "bandwidth_gb_s">;
    verdict: {
        code: string;
        text: string;
    };
    fit: {
        code: string;
        text: string;
    };
    grade: {
        code: Doc.Grade;
        text: string;
    };
    standing: {
        code: string;
        text: string;
    } | null;
    speed_digits: number | null;
    evidence: {
        code: string;
        text: string;
    };
    summary: {
        text: string;
        quant: Doc.Slug;
        required_gib: number;
        decode_tok_s: number | null;
        available_gib: number;
    };
    plan: Doc.Plan;
    labels: {
        runtime: {
            code: string;
            text: string;
        };
        capacity: {
            code: string;
            text: string;
        };
        bandwidth: {
            code: string;
            text: string;
        };
        stack: {
            code: string;
            text: string;
        };
        bottleneck: {
            code: string;
            text: string;
        };
    };
    result: Doc.Result;
    memory: {
        runtime_gib: number;
        required_gib: number;
        weights_gib: number;
        available_gib: number;
        kv_cache_gib: number;
        headroom_gib: number;
        host_ram_gib: number | null;
        vision_gib: number | null;
        over_gib: number;
        used_pct: number | null;
    };
    score_parts: {
        quality_basis: Doc.QualityBasis;
        speed_factor: number | null;
        fit_factor: number | null;
        quality: number;
        quant_factor: number | null;
        context_factor: number | null;
    };
    marks: {
        code: string;
        text: string;
    }[];
    demo: Doc.Demo | null;
    limits: {
        headline: {
            code: string;
            text: string;
        };
        notes: {
            code: string;
            text: string;
        }[];
    };
    workloads: {
        fit_text: string;
        quant: Doc.Slug;
        fit: Doc.Fit;
        required_gib: number;
        decode_tok_s: number | null;
        score: number;
        weights_gib: number;
        grade: Doc.Grade;
        available_gib: number;
        host_ram_gib: number | null;
        ttft_ms: number | null;
        safe_context_tokens: number | null;
        context_tokens: number;
        offload_context_tokens: number | null;
        quant_table_score: number;
        quant_table_grade: Doc.Grade;
        workload: string;
        name: string;
    }[];
    commands: Doc.RunCommand[];
    faq: Doc.Question[];
};
/**
 * @param {ModelResults} results the model's
 * @param {Doc.DeviceSummary} deviceSummary
 * @param {PageChoice} choice
 * @returns {Doc.Page}
 */
export function buildPage(results: ModelResults, deviceSummary: Doc.DeviceSummary, choice: PageChoice): Doc.Page;
export type PageChoice = {
    quant?: string;
    workload?: string;
    mode?: string;
} & Circumstances;
import type { ModelResults } from './results.js';
import type { FullResult } from './results.js';
import type * as Doc from './fitgrid.js';
import type { Circumstances } from './results.js';
