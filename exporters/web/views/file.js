// A pair in one file that the reader chose. A file's own results are stored for the usual context
// and RAM, so other choices may have no answer, and the page then shows no figure.

/** @import { BuildLine, Page } from '../schemas/fitgrid.js' */
/** @import { ModelResults } from '../client/results.js' */
/** @import { Route } from './routes.js' */
/** @import { BriefSite, Choice } from './site.js' */
import { labelKey } from '../client/build-name.js';
import { holdsWith, isOnDevice } from '../client/plan.js';
import { changed } from './routes.js';

/**
 * One of the grid's quants, or else a published file, or else a label that is not on record.
 * @typedef {{ label: string, quant?: string, line?: BuildLine }} File
 */

/**
 * The line that a label or an Ollama tag means. A GGUF and an MLX repo may both have a BF16.
 * @type {(lines: BuildLine[], typed: string) => BuildLine | undefined}
 */
function lineOf(lines, typed) {
  const alike = lines.filter(
    ({ label, repo }) => repo === typed || labelKey(label) === labelKey(typed),
  );
  const isMlx = /^mlx|\dbit$/i.test(typed);
  return (
    alike.find(({ label }) => label === typed) ??
    alike.find(({ runtime }) => (runtime === 'mlx') === isMlx)
  );
}

/**
 * The grid's quant that a label which is not on record means. Ollama's tags are Q4_K_M as a rule.
 * @type {(site: BriefSite, typed: string) => string | undefined}
 */
function gridQuantOf(site, typed) {
  const key = labelKey(typed.includes(':') ? 'Q4_K_M' : typed).replace(/-(4bit|int4)$/, '');
  const isMlx = /^mlx|^\dbit$/i.test(typed);
  return site.quants.all.find(
    ({ slug, runtime }) => labelKey(slug) === key && (runtime === 'mlx') === isMlx,
  )?.slug;
}

/** @type {(site: BriefSite, page: Page, quant?: string, typed?: string) => File | undefined} */
export function fileIn(site, page, quant, typed) {
  if (quant) return { label: quant, quant };
  if (!typed) return undefined;
  const line = lineOf(page.builds, typed);
  if (line && !line.has_page) return { label: line.label, line };
  const slug = line?.quant ?? gridQuantOf(site, typed);
  return { label: slug ?? typed, quant: slug };
}

/** @param {Pick<BuildLine, 'repo' | 'file_name'> & { label: string | null }} file */
const ggufNames = ({ repo, label, file_name }) => ` -hf ${repo}:${label} -hff ${file_name} `;

/**
 * GGUFs that lie wholly on the device start alike. So this is the command of the grid's smallest
 * quant that is no smaller, with the names exchanged. Repos differ in where their vision tower is.
 * @type {(results: ModelResults, page: Page, line: BuildLine) => string | undefined}
 */
function borrowedCommand(results, { model, result: { hardware, workload } }, line) {
  const needsNoQuotes =
    line.file_name && /^[\w./-]+$/.test(line.repo + line.label + line.file_name);
  if (!needsNoQuotes || !isOnDevice(line.fit)) return undefined;
  return results.shard.quants
    .map((quant) => results.result(hardware, workload, quant))
    .filter(({ fit, required_gib }) => isOnDevice(fit) && required_gib >= line.required_gib)
    .filter(({ repo }) => repo === line.repo || !model.capabilities.includes('vision'))
    .sort((a, b) => a.required_gib - b.required_gib)
    .flatMap((like) => {
      const command = results.firstCommand(like, like.machine_words);
      return command?.includes(ggufNames(like))
        ? command.replace(ggufNames(like), ggufNames(line))
        : [];
    })[0];
}

/**
 * The code of what can be said of a file under choices that it has no result for.
 * @type {(choice: Choice, plain?: import('../client/results.js').FullResult) => string}
 */
function withoutResult({ context, ram }, plain) {
  if (context && context <= Number(plain?.safe_context_tokens)) return 'fits';
  return !context && Number(plain?.host_ram_gib) > Number(ram) ? 'lacks_ram' : 'unknown';
}

/**
 * A whole `page` if there is one in that file, or else the `facts` of the template "build".
 * `best` is the page of the same choices with no file.
 * @type {(site: BriefSite, route: Route, choice: Choice, results: ModelResults, best: Page, file: File) => Promise<{ page?: Page, facts?: object }>}
 */
export async function fileAnswer(site, route, choice, results, best, { label, quant, line }) {
  const { model, hardware } = best.result;
  const { workload, context, ram } = choice;
  const plain = quant ? results.result(hardware, workload, quant) : undefined;
  const stored = plain ?? (workload === site.defaults.workload ? line : undefined);
  const isStored = stored && !context && holdsWith(stored, best.hardware, ram);
  if (isStored && quant)
    return { page: await site.data.page(model, hardware, { ...choice, quant }) };

  // The best plan will do if it is in that file, unless its tuning belies a stored figure.
  const planned = results.planOrBest(hardware, workload, choice);
  const own = plain ?? line;
  const isPlanned = own && planned.label === own.label && planned.runtime === own.runtime;
  const isBelied = isStored && planned.decode_tok_s !== stored.decode_tok_s;
  if (isPlanned && (line || planned.quant === quant) && !isBelied) return { page: best };

  const code = own && !isStored && withoutResult(choice, plain);
  const said = { ...plain, label, context_tokens: context };
  const options = Object.entries({
    workload: route.query.workload,
    context,
    'host-ram': ram,
  }).flatMap(([name, value]) => (value === undefined ? [] : ` --${name} ${value}`));
  const usual = { context: '', ram: '', ...(line && { workload: '' }) };
  const isListed = line
    ? line.fit !== 'unsupported'
    : best.quants.some((row) => row.quant === quant);
  const facts = {
    typed: label,
    unlisted: !isListed && label,
    named: isStored && line,
    unanswered: code && {
      headline: site.words.text('file', code, said),
      text: site.words.text('file', `${code}_about`, said),
      usual_href: site.address(changed(route, usual)),
    },
    file_command: isStored && line && borrowedCommand(results, best, line),
    ask: `fitgrid show ${model} ${hardware} --quant '${label.replaceAll("'", '')}'${options.join('')}`,
    best_href: site.address(changed(route, { quant: '', build: '' })),
  };
  return { facts };
}
