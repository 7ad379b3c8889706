/**
 * Whether a result for the device's usual RAM is also true with `ram` GiB. The system keeps no more
 * of a smaller RAM for itself.
 * @param {Pick<FullResult, 'fit' | 'runtime' | 'required_gib'> & Partial<Pick<FullResult, 'available_gib' | 'host_ram_gib' | 'usable_host_ram_gib'>>} result
 * @param {{ host_ram_gib: number | null }} device
 * @param {number} [ram]
 */
export function holdsWith(result: Pick<FullResult, "fit" | "runtime" | "required_gib"> & Partial<Pick<FullResult, "available_gib" | "host_ram_gib" | "usable_host_ram_gib">>, { host_ram_gib: usual }: {
    host_ram_gib: number | null;
}, ram?: number): boolean;
/**
 * How the result is set up, what that gives up, and the RAM that it rests on.
 * @param {ModelResults} results
 * @param {FullResult} result
 * @param {number} [ram]
 * @returns {Doc.Plan}
 */
export function plan(results: ModelResults, result: FullResult, ram?: number): Doc.Plan;
export function plansByRam(results: ModelResults, result: FullResult, context?: number): Doc.RamLine[];
export function contextLadder(results: ModelResults, hardware: string, ram?: number): Doc.RungLine[];
export function serving(results: ModelResults, result: FullResult): Pick<Doc.Page, "serving" | "serving_note">;
export const usualRamSizes: number[];
export function isOnDevice(fit: Doc.Fit): fit is "runs_well" | "tight_fit";
/**
 * "UD-Q4_K_XL under llama.cpp (q8_0 cache, text only)"
 * @type {(words: Words, need: Need) => string}
 */
export const setupText: (words: Words, need: Need) => string;
import type { FullResult } from './results.js';
import type { ModelResults } from './results.js';
import type * as Doc from './fitgrid.js';
import type { Words } from './wording.js';
import type { Need } from './results.js';
