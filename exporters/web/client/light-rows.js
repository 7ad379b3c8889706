// The rows that only a site's light/ data has.

/** @import * as Doc from '../schemas/fitgrid.js' */
/** @import { Circumstances } from './results.js' */
import { record } from './rows.js';

// A brief row of exporters/formats/json/result_rows.cpp.
const briefColumns = [
  ...['outcome', 'memory', 'score', 'quant_table_score'],
  ...['decode_tok_s', 'prefill_tok_s', 'ttft_ms', 'max_users', 'speed_factor', 'load_ms'],
  ...['decode_low_pct', 'decode_high_pct', 'prefill_low_pct', 'prefill_high_pct'],
];

/**
 * In whole units of 1/scale, rounded down, as schema/grid/columns.hpp has it.
 * @type {(value: number, scale: number, times: number | null, over: number | null) => number | null}
 */
const scaled = (value, scale, times, over) =>
  times === null || over === null
    ? null
    : Math.floor((Math.round(value * scale) * times) / over) / scale;

/** @type {(columns: Doc.Columns, brief: Doc.Row) => Doc.Row} */
function wholeRow(columns, brief) {
  const row = record(briefColumns, brief);
  if (row.decode_tok_s === null) return brief.slice(0, 4);
  const whole = {
    ...row,
    decode_low_tok_s: scaled(row.decode_tok_s, 100, row.decode_low_pct, 100),
    decode_high_tok_s: scaled(row.decode_tok_s, 100, row.decode_high_pct, 100),
    prefill_low_tok_s: scaled(row.prefill_tok_s, 10, row.prefill_low_pct, 100),
    prefill_high_tok_s: scaled(row.prefill_tok_s, 10, row.prefill_high_pct, 100),
    ttft_low_ms: scaled(row.ttft_ms, 1, 100, row.prefill_high_pct),
    ttft_high_ms: scaled(row.ttft_ms, 1, 100, row.prefill_low_pct),
    cold_start_ms: row.load_ms === null ? null : row.ttft_ms + row.load_ms,
  };
  return columns.map((name) => whole[name]);
}

/**
 * A shard for the part's devices. It takes the part over.
 * @type {(head: Doc.Shard, part: Doc.Shard) => Doc.Shard}
 */
export function joinedShard(head, part) {
  const { results, plans } = head.columns;
  const result = plans.indexOf('result');
  for (const pair of Object.values(part.pairs).flatMap(Object.values))
    pair.results = pair.results.map((/** @type {Doc.Row} */ row) => wholeRow(results, row));
  for (const plan of /** @type {any[]} */ (Object.values(part.plans).flatMap(({ rows }) => rows)))
    plan[result] = wholeRow(results, plan[result]);
  return { ...head, ...part, recipes: { ...head.recipes, ...part.recipes } };
}

/**
 * Of a pair's rows of exporters/formats/site/plan_tables.cpp, the one for those circumstances: at
 * the shortest rung that holds the context. Empty if there is none.
 * @type {(rows: any[][], device: Doc.Device, workload: string, circumstances: Circumstances) => any[]}
 */
export function planIn(rows, { host_ram_gib }, workload, { context, ram }) {
  const installed = host_ram_gib === null ? Infinity : (ram ?? host_ram_gib);
  const rung = Math.min(...rows.flatMap(([, tokens]) => (tokens >= Number(context) ? tokens : [])));
  return (
    rows.findLast(
      ([usualFor, tokens, leastRam]) =>
        (context ? tokens === rung : usualFor === workload) && leastRam <= installed,
    ) ?? []
  );
}
