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
     * A variant's answer on a device. For all else, its model's page holds.
     * @param {string} slug
     * @param {string} hardware
     */
    page(slug: string, hardware: string, workload?: string): Promise<{
        slug: string;
        title: string;
        variant: {
            text: string;
            slug: Doc.Slug;
            name: string;
            repo: string | null;
            model: Doc.Slug;
            relation: "build" | "finetune" | "merge";
            downloads: number | null;
        };
        hardware: Pick<Doc.Device, "slug" | "name">;
        workload: string;
        verdict: {
            code: string;
            text: string;
        };
        fit: {
            code: string;
            text: string;
        };
        result: VariantFit | null;
        workloads: {
            name: string;
            fit_text: string;
            quant: Doc.Slug;
            label: string | null;
            runtime: Doc.Runtime;
            file_name: string | null;
            weights_bytes: number | null;
            kv_type: Doc.KvType;
            speculative: Doc.Speculative;
            vision: 0 | 1;
            context_tokens: number;
            workload: string;
            repo: string | null;
            fit: Doc.Fit;
            verdict: Doc.Verdict;
            grade: Doc.Grade;
            score: number;
            required_gib: number;
            host_ram_gib: number | null;
            decode_tok_s: number | null;
            ttft_ms: number | null;
            command: string | null;
        }[];
    }>;
    #private;
}
export type StoredVariant = Doc.Variant & {
    file_stem: string | null;
    plans: string;
};
/**
 * A row of the view `variant_fits`, in fewer columns.
 */
export type VariantFit = Doc.VariantSetup & {
    workload: string;
    repo: string | null;
    fit: Doc.Fit;
    verdict: Doc.Verdict;
    grade: Doc.Grade;
    score: number;
    required_gib: number;
    host_ram_gib: number | null;
    decode_tok_s: number | null;
    ttft_ms: number | null;
    command: string | null;
};
import type * as Doc from './fitgrid.js';
import type { Read } from './dataset.js';
import type { Indexes } from './dataset.js';
