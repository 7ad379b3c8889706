/**
 * @param {ModelResults} results
 * @param {FullResult} result
 */
export function limits(results: ModelResults, result: FullResult): {
    headline: {
        code: string;
        text: string;
    };
    notes: {
        code: string;
        text: string;
    }[];
};
/**
 * @param {ModelResults} results
 * @param {FullResult} result
 */
export function marks(results: ModelResults, result: FullResult): {
    code: string;
    text: string;
}[];
/**
 * The pick's steps that raise the result's score. For a quant that scores less than the plan, the
 * first is to the plan.
 * @param {ModelResults} results
 * @param {FullResult} result
 */
export function improvements(results: ModelResults, result: FullResult): Doc.Improvement[];
/**
 * Only on the plan's own page, since they start from it.
 * @param {ModelResults} results
 * @param {FullResult} result
 */
export function trades(results: ModelResults, result: FullResult): Doc.Improvement[];
/**
 * What each user gets when `max_users` ask at once.
 * @param {ModelResults} results
 * @param {FullResult} result
 * @returns {Doc.Crowd | null}
 */
export function crowd(results: ModelResults, result: FullResult): Doc.Crowd | null;
/**
 * @param {ModelResults} results
 * @param {FullResult} result
 * @returns {Doc.ListedUpgrade[]}
 */
export function upgrades(results: ModelResults, { hardware, workload }: FullResult): Doc.ListedUpgrade[];
/**
 * @param {ModelResults} results
 * @param {FullResult} result
 * @param {FullResult} [coding] the pair under the coding workload, if the export has one
 * @returns {Doc.Question[]}
 */
export function faq(results: ModelResults, result: FullResult, coding?: FullResult): Doc.Question[];
/**
 * @param {ModelResults} results
 * @param {FullResult} result
 * @returns {Doc.RunCommand[]}
 */
export function commands(results: ModelResults, result: FullResult): Doc.RunCommand[];
import type { ModelResults } from './results.js';
import type { FullResult } from './results.js';
import type * as Doc from './fitgrid.js';
