/**
 * The rows of the `costs` view.
 * @param {ModelResults} results
 * @param {string} hardware
 * @param {string} workload
 */
export function costRows(results: ModelResults, hardware: string, workload: string): Doc.Cost[];
/**
 * @param {ModelResults} results
 * @param {FullResult} result
 * @returns {Doc.Costs}
 */
export function costs(results: ModelResults, result: FullResult): Doc.Costs;
import type { ModelResults } from './results.js';
import type * as Doc from './fitgrid.js';
import type { FullResult } from './results.js';
