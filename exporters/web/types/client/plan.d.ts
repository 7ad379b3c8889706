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
/**
 * "UD-Q4_K_XL under llama.cpp (q8_0 cache, text only)"
 * @type {(words: Words, need: Need) => string}
 */
export const setupText: (words: Words, need: Need) => string;
import type { ModelResults } from './results.js';
import type { FullResult } from './results.js';
import type * as Doc from './fitgrid.js';
import type { Words } from './wording.js';
import type { Need } from './results.js';
