// What runs on a device, or runs a model, in the plans that the reader's choices leave.

/** @import { Fit, HeatMap, Standing } from '../schemas/fitgrid.js' */
/** @import { Choice, Kind, Site } from './site.js' */
import { rankedHardware, rankedModels } from '../client/rankings.js';

/**
 * The `chosen_` members are what its link must say to open that very plan.
 * @typedef {Standing & Partial<Record<Kind, string>> & { name: string, rank_score: number,
 *   machine_usd?: number | null, chosen_ram?: number, chosen_context?: number }} Row
 */

/** @type {(kind: Kind) => Kind} */
export const otherKind = (kind) => (kind === 'model' ? 'hardware' : 'model');

/**
 * Best first. `context` is the least that will do.
 * @type {(site: Site, kind: Kind, slug: string, choice: Choice) => Promise<Row[]>}
 */
export async function runningWith(site, kind, slug, { workload, mode, context, ram }) {
  const { data } = site;
  /** @type {(Row & { rung_tokens?: number })[]} */
  const rows =
    kind === 'model'
      ? rankedHardware(await data.picks(slug, workload, { context, ram }), workload, mode)
      : rankedModels(site, await data.summary(slug, workload, { context, ram }), workload, mode);
  return rows.map((row) => ({
    ...row,
    chosen_context: context && row.rung_tokens,
    chosen_ram: site.hardware.get(row.hardware ?? slug).host_ram_gib === null ? undefined : ram,
  }));
}

/**
 * Why a pair does not run.
 * @type {(site: Site, workload: string) => Promise<(pair: Record<Kind, string>) => Fit>}
 */
export async function fitsOf(site, workload) {
  /** @type {HeatMap} */
  const heat = await site.plainFile(`heatmaps/${workload}.json`);
  return ({ model, hardware }) => {
    const fit = heat.fits[Number(heat.models[model][heat.hardware.indexOf(hardware)])];
    return fit === 'unsupported' ? fit : 'too_heavy';
  };
}
