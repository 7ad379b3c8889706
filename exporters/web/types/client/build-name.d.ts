/**
 * "hf.co/unsloth/Qwen3-8B-GGUF:UD-Q4_K_XL" is the model "unsloth/Qwen3-8B", with the label
 * "UD-Q4_K_XL". The label is empty where the name states none.
 * @param {string} typed
 * @returns {{ model: string, label: string, isMlx: boolean, isTag: boolean }}
 */
export function buildName(typed: string): {
    model: string;
    label: string;
    isMlx: boolean;
    isTag: boolean;
};
/**
 * The label that a name fixes, as a page's address has it. Empty for none.
 * @param {string} typed
 * @param {{ hf_repo: string | null }} model what the name was found to mean
 */
export function labelInName(typed: string, { hf_repo }: {
    hf_repo: string | null;
}): string;
export function labelKey(label: string): string;
