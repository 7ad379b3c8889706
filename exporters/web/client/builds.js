// A page's published files. It mirrors exporters/page/builds.cpp, and a test holds the two equal.

/** @import * as Doc from '../schemas/fitgrid.js' */
/** @import { FullResult, ModelResults } from './results.js' */
import { members, record } from './rows.js';

const fileMembers = /** @type {const} */ ([
  'label',
  'quant',
  'runtime',
  'repo',
  'file_name',
  'weights_bytes',
]);

/**
 * @param {ModelResults} results
 * @param {FullResult} result
 */
export function builds({ shard, indexes: { words } }, result) {
  /** @type {Doc.BuildLine[]} */
  const lines = shard.build_results[result.hardware].map((row, slot) => {
    const build = shard.builds[slot];
    /** @type {Doc.BuildResult} */
    const verdict = record(shard.columns.build_results, row);
    return {
      ...members(build, fileMembers),
      ...verdict,
      weights_gib: build.weights_bytes && build.weights_bytes / 2 ** 30,
      fit_text: words.text('fit', verdict.fit),
      has_page: build.has_page,
    };
  });
  const own = /** @type {Doc.BuildFile} */ (members(result, fileMembers));
  return { build: result.is_build ? own : null, builds: lines };
}
