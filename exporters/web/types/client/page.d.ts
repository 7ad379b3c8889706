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
import type * as Doc from './fitgrid.js';
import type { Circumstances } from './results.js';
