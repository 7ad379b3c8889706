/** @import { Measurement } from '../schemas/fitgrid.js' */
/** @import { Site, View } from './site.js' */
import { record } from '../client/rows.js';
import { sorted } from './sorting.js';

// One more than the style sheet shows, so that it offers the rest.
const rowsAtFirst = 51;

/** @param {(number | null)[]} errors */
function spread(errors) {
  const sizes = errors
    .flatMap((error) => (error === null ? [] : Math.abs(error)))
    .sort((a, b) => a - b);
  const { length } = sizes;
  if (!length) return null;
  return {
    median: (sizes[(length - 1) >> 1] + sizes[length >> 1]) / 2,
    most_pct: Math.ceil(sizes[Math.ceil(0.9 * length) - 1]),
  };
}

/** @param {Measurement[]} runs */
function band(runs) {
  const banded = runs.filter(
    (run) => run.decode_tok_s !== null && run.est_decode_low_tok_s !== null,
  );
  const inside = banded.filter(
    ({ decode_tok_s: speed, est_decode_low_tok_s: low, est_decode_high_tok_s: high }) =>
      Number(speed) >= Number(low) && Number(speed) <= Number(high),
  );
  return banded.length > 0 && { inside_pct: Math.round((100 * inside.length) / banded.length) };
}

/** @type {(site: Site, run: Measurement) => Measurement & { url: string | null, set_up: string[] }} */
function described(site, run) {
  const device = site.hardware.bySlug.get(run.hardware)?.name ?? run.hardware;
  const [url = null, host] = /^https?:\/\/(?:www\.)?([^/\s]+)\S*$/i.exec(run.source ?? '') ?? [];
  const settings = /** @type {const} */ ([
    'prompt_tokens',
    'flash_attention',
    'kv_type',
    'gpu_layers',
    'cpu_moe_layers',
    'year',
  ]);
  return {
    ...run,
    hardware: run.gpu_count > 1 ? `${run.gpu_count} × ${device}` : device,
    model: site.models.bySlug.get(run.model)?.name ?? run.model,
    url,
    source: host ?? run.source,
    set_up: settings.flatMap((name) =>
      run[name] === null ? [] : site.words.variant('run', name, String(run[name]), run),
    ),
  };
}

/** @type {View} */
export async function accuracyView(site, { query }) {
  const { columns, rows } = await site.plainFile('measurements.json');
  /** @type {ReturnType<typeof described>[]} */
  const runs = rows.map((/** @type {any} */ row) => described(site, record(columns, row)));
  const typed = query.name?.toLowerCase().split(/\s+/) ?? [];
  const kept = runs.filter((run) => {
    const text =
      `${run.hardware} ${run.model} ${run.quant} ${run.runtime} ${run.backend}`.toLowerCase();
    return typed.every((word) => text.includes(word));
  });
  /** @param {'decode_error_pct' | 'prefill_error_pct'} name */
  const bySize = (name) => ({
    [name]: (/** @type {Measurement} */ run) => run[name] && Math.abs(run[name]),
  });
  const ordered = sorted(kept, query.sort, {
    ...bySize('decode_error_pct'),
    ...bySize('prefill_error_pct'),
  });
  const { is_fitted, left_out_errors } = site.data.site;
  const facts = {
    count: runs.length,
    speed_digits: null,
    decode: spread(runs.map((run) => run.decode_error_pct)),
    prefill: spread(runs.map((run) => run.prefill_error_pct)),
    band: band(runs),
    plot: `${site.root}accuracy.svg`,
    in_sample: site.t(is_fitted ? 'in_sample' : 'not_in_sample'),
    left_out: is_fitted && left_out_errors,
    listed: kept.length,
    rows: query.all ? ordered : ordered.slice(0, rowsAtFirst),
  };
  return { template: 'accuracy', facts };
}
