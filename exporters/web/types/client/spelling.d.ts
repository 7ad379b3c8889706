/** @param {string} name */
export function spellingOf(name: string): Spelling;
/**
 * What else a name may mean, the likeliest first. A reading may have several spellings.
 * @param {string} name
 */
export function deviceReadings(name: string): Spelling[][];
/** @param {string} name */
export function modelReadings(name: string): Spelling[][];
export function isNumeric(word: string): boolean;
export function keyOf(words: string[]): string;
/** @type {(name: string[], typed: string[]) => boolean} */
export const containsWords: (name: string[], typed: string[]) => boolean;
export function namesALaptop(words: string[]): boolean;
export type Spelling = {
    words: string[];
    bare: string[];
    gib: number | null;
};
