export class Variants {
    /**
     * @param {Read} read
     * @param {Indexes} indexes
     */
    constructor(read: Read, indexes: Indexes);
    /** @param {string} slug */
    get(slug: string): Promise<Doc.Variant | null>;
    /**
     * Those whose name starts with the text: whole names first, and then by their downloads.
     * @param {string} text
     */
    search(text: string, most?: number): Promise<Doc.Variant[]>;
    /** All of a model's, the most downloaded first. @param {string} model */
    of(model: string): Promise<Doc.Variant[]>;
    /**
     * The members of `show --json` that rest on a variant's plans, beside its row as `variant`. If no
     * runtime here loads its files, `result` is null and the rest is missing.
     * @param {string} slug
     * @param {string} hardware
     */
    page(slug: string, hardware: string, workload?: string): Promise<{
        variant: Doc.Variant;
        variant_of: {
            model: string;
            text: string;
        };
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
    } | {
        variant: Doc.Variant;
        variant_of: {
            model: string;
            text: string;
        };
        slug: string;
        title: string;
        model: Pick<StoredVariant, "slug" | "name">;
        hardware: Pick<Doc.Device, "slug" | "name">;
        verdict: {
            code: string;
            text: string;
        };
        result: null;
    }>;
    #private;
}
export type StoredVariant = Doc.Variant & {
    file_stem: string | null;
    list: string;
};
import type * as Doc from './fitgrid.js';
import type { Read } from './dataset.js';
import type { Indexes } from './dataset.js';
