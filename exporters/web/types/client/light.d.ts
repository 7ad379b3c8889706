export class LightData {
    /** @param {Read} read it must unpack the .json.gz files that it is asked for */
    static open(read: Read): Promise<LightData>;
    /**
     * @param {Read} read
     * @param {Indexes} indexes
     * @param {any} site what templates see under that name
     */
    constructor(read: Read, indexes: Indexes, site: any);
    indexes: {
        models: import("./rows.js").Index<Doc.Model>;
        hardware: import("./rows.js").Index<Doc.Device>;
        namedHardware: import("./rows.js").Index<Doc.NamedDevice>;
        quants: import("./rows.js").Index<Doc.Quant>;
        workloads: import("./rows.js").Index<Doc.Workload>;
        modes: import("./rows.js").Index<Doc.Mode>;
        defaults: {
            workload: string;
            mode: string;
        };
        support: Doc.SupportIndex;
        prices: Doc.PriceIndex;
        words: import("./wording.js").Words;
    };
    site: any;
    /** The indexes open with little more than names. This fills in the rest of every record. */
    loadCatalog(): Promise<void>;
    /**
     * Only the picks for one workload, which is enough to rank the model's devices. It needs the
     * catalog. With circumstances, each is the plan for them; `context` is then the least.
     * @param {string} model
     * @param {string} workload
     * @param {Circumstances} [circumstances]
     */
    picks(model: string, workload: string, circumstances?: Circumstances): Promise<ModelResults>;
    /**
     * All results of a model on one device. Of other devices it has what a page lists.
     * @param {string} model
     * @param {string} hardware
     */
    results(model: string, hardware: string): Promise<ModelResults>;
    /**
     * @param {string} hardware
     * @param {string} workload the only one that it holds
     * @param {Circumstances} [circumstances] as for `picks`
     * @returns {Promise<Doc.DeviceSummary>}
     */
    summary(hardware: string, workload: string, circumstances?: Circumstances): Promise<Doc.DeviceSummary>;
    topPicks(hardware: string, workload: string, ram?: number): Promise<Record<string, any>[]>;
    /**
     * The document that `fitgrid show --json` prints.
     * @param {string} model
     * @param {string} hardware
     * @param {PageChoice} [choice]
     */
    page(model: string, hardware: string, choice?: PageChoice): Promise<Doc.Page>;
    #private;
}
import type * as Doc from './fitgrid.js';
import type { Circumstances } from './results.js';
import { ModelResults } from './results.js';
import type { PageChoice } from './page.js';
import type { Read } from './dataset.js';
import type { Indexes } from './dataset.js';
