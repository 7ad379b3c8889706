/**
 * @param {ModelResults} results
 * @param {FullResult} result
 */
export function builds({ shard, indexes: { words } }: ModelResults, result: FullResult): {
    build: Doc.BuildFile | null;
    builds: Doc.BuildLine[];
};
import type { ModelResults } from './results.js';
import type { FullResult } from './results.js';
import type * as Doc from './fitgrid.js';
