/** @import { Columns, Row } from './fitgrid.js' */
/**
 * A row as an object. Values missing from its end are null.
 * @param {Columns} columns
 * @param {Row} row
 * @returns {any}
 */
export function record(columns: Columns, row: Row): any;
/**
 * @template T
 * @template {keyof T} K
 * @param {T} object
 * @param {readonly K[]} names
 */
export function members<T, K extends keyof T>(object: T, names: readonly K[]): Pick<T, K>;
/** Something that the export does not hold, whether it is unknown or was filtered out. */
export class NotExported extends Error {
}
/**
 * An index's records, in order and by slug.
 * @template {{ slug: string }} T
 */
export class Index<T extends {
    slug: string;
}> {
    /**
     * @param {string} kind
     * @param {T[]} all
     */
    constructor(kind: string, all: T[]);
    kind: string;
    all: T[];
    bySlug: Map<string, T>;
    /** @param {string} slug */
    get(slug: string): T;
}
import type { Columns } from './fitgrid.js';
import type { Row } from './fitgrid.js';
