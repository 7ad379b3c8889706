export class Names {
    /** @param {Nameable[]} models */
    static ofModels: (models: Nameable[]) => Names;
    /** @param {Nameable[]} devices */
    static ofHardware: (devices: Nameable[]) => Names;
    /**
     * @param {Entry[]} entries
     * @param {(name: string) => Spelling[][]} readings
     * @param {(typed: string) => string} withoutBuild
     */
    constructor(entries: Entry[], readings: (name: string) => Spelling[][], withoutBuild?: (typed: string) => string);
    /**
     * One record is what `show` takes; several are what it asks you to choose from.
     * @param {string} typed
     * @returns {Named[]}
     */
    find(typed: string): Named[];
    /**
     * All that `find` gives, and all whose words start as the typed ones do. What is typed as one
     * word must be so in the name: "m1" starts "M1 Max", but not "MI300X 192GB".
     * @param {string} typed
     */
    matching(typed: string): Named[];
    /**
     * What `matching` gives, the likeliest first.
     * @param {string} typed
     */
    suggest(typed: string): Named[];
    /**
     * For a name that finds nothing: what has its numbers, and as many other words as go with them.
     * @param {string} typed
     */
    near(typed: string): Named[];
    #private;
}
export type Named = {
    slug: string;
    name: string;
};
export type Nameable = Named & {
    known: Known;
};
export type Query = Spelling & {
    typed: string;
    isLaptop: boolean;
};
/**
 * One for each of a record's names; the slug's comes first.
 */
export type Entry = {
    record: Named;
    words: string[];
    whole: string;
    bare: string;
    gib: number | null;
    isDesktop: boolean;
    isTag: boolean;
    isSlug: boolean;
};
import type { Spelling } from './spelling.js';
import type { Known } from './fitgrid.js';
