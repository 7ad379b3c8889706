/** @param {Read} read */
export function readIndexes(read: Read): Promise<{
    models: Index<Doc.Model>;
    hardware: Index<Doc.Device>;
    namedHardware: Index<Doc.NamedDevice>;
    quants: Index<Doc.Quant>;
    workloads: Index<Doc.Workload>;
    modes: Index<Doc.Mode>;
    defaults: {
        workload: string;
        mode: string;
    };
    support: Doc.SupportIndex;
    prices: Doc.PriceIndex;
    words: Words;
}>;
/**
 * No device's slug holds "-on-", so a page's splits at the last one.
 * @param {string} slug
 */
export function splitPageSlug(slug: string): {
    model: string;
    hardware: string;
};
export class Dataset {
    /** @param {Read} read */
    static open(read: Read): Promise<Dataset>;
    /**
     * @param {Read} read
     * @param {Indexes} indexes
     */
    constructor(read: Read, indexes: Indexes);
    indexes: {
        models: Index<Doc.Model>;
        hardware: Index<Doc.Device>;
        namedHardware: Index<Doc.NamedDevice>;
        quants: Index<Doc.Quant>;
        workloads: Index<Doc.Workload>;
        modes: Index<Doc.Mode>;
        defaults: {
            workload: string;
            mode: string;
        };
        support: Doc.SupportIndex;
        prices: Doc.PriceIndex;
        words: Words;
    };
    variants: Variants;
    /**
     * Any file of the export. The last few are kept.
     * @param {string} path
     */
    file(path: string): Promise<any>;
    /** @param {string} model */
    results(model: string): Promise<ModelResults>;
    /**
     * @param {string} hardware
     * @returns {Promise<Doc.DeviceSummary>}
     */
    summary(hardware: string): Promise<Doc.DeviceSummary>;
    /**
     * @param {string} workload
     * @returns {Promise<Doc.HeatMap>}
     */
    heatMap(workload: string): Promise<Doc.HeatMap>;
    /** @returns {Promise<Doc.Measurements>} */
    measurements(): Promise<Doc.Measurements>;
    /**
     * The document that `fitgrid show --json` prints.
     * @param {string} model
     * @param {string} hardware
     * @param {PageChoice} [choice]
     */
    page(model: string, hardware: string, choice?: PageChoice): Promise<Doc.Page>;
    #private;
}
/**
 * Gives the parsed file at a path of the export.
 */
export type Read = (path: string) => Promise<any>;
export type Indexes = Awaited<ReturnType<typeof readIndexes>>;
import type * as Doc from './fitgrid.js';
import { Index } from './rows.js';
import { Words } from './wording.js';
import { Variants } from './variants.js';
import { ModelResults } from './results.js';
import type { PageChoice } from './page.js';
