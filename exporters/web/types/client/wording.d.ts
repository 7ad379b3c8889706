export class Words {
    /** @param {Record<string, Record<string, string>>} wording wording.json, or a translation */
    constructor(wording: Record<string, Record<string, string>>);
    wording: Record<string, Record<string, string>>;
    /**
     * @param {string} group
     * @param {string} code
     */
    has(group: string, code: string): boolean;
    /**
     * The code's text, with each {name} replaced by that member of `facts`.
     * @param {string} group
     * @param {string} code
     * @param {object} [facts]
     * @returns {string}
     */
    text(group: string, code: string, facts?: object): string;
    variant(group: string, code: string, variant: string, facts?: object): string;
    /**
     * @param {string} group
     * @param {string} code
     * @param {object} [facts]
     */
    coded(group: string, code: string, facts?: object): {
        code: string;
        text: string;
    };
    /**
     * A value for people, in the unit that ends its name.
     * @param {string} name
     * @param {unknown} value
     * @param {number | null} [speedDigits] the significant digits of a speed or a wait, if limited
     */
    shown(name: string, value: unknown, speedDigits?: number | null): string;
}
export type Facts = Record<string, unknown>;
