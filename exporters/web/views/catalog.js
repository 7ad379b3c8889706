// Finds the records that an address or a search box names.

/** @import { Indexes } from '../client/dataset.js' */
/** @import { Named } from '../client/names.js' */
/** @import { Route } from './routes.js' */
/** @import { Kind } from './site.js' */
import { labelInName } from '../client/build-name.js';
import { Names } from '../client/names.js';
import { containsWords, spellingOf } from '../client/spelling.js';
import { NotFound } from './routes.js';

const mostChoices = 24;

/** @param {Indexes} indexes with whole records */
export function catalogOf({ models, hardware, words }) {
  const names = { model: Names.ofModels(models.all), hardware: Names.ofHardware(hardware.all) };

  /**
   * "MacBook Air M2 2022, 2023", if what is typed names a machine that the device is sold in.
   * @type {(device: Named, typed: string) => string | undefined}
   */
  function soldAs({ slug, name }, typed) {
    const own = spellingOf(name).words;
    const wanted = spellingOf(typed).bare.filter((word) => !containsWords(own, [word]));
    const sold = hardware
      .get(slug)
      .known.sold_as.filter((machine) =>
        wanted.some((word) => word.length > 2 && machine.toLowerCase().includes(word)),
      );
    /** @param {string} machine */
    const matches = (machine) =>
      wanted.filter((word) => spellingOf(machine).words.some((each) => each.startsWith(word)))
        .length;
    const [first] = sold.toSorted((a, b) => matches(b) - matches(a));
    const years = sold.filter((each) => each.slice(0, -4) === first.slice(0, -4));
    return first && first.slice(0, -4) + years.map((each) => each.slice(-4)).join(', ');
  }

  /**
   * The records as a reader would tell them apart. Machines that are named come newest first.
   * @type {(kind: Kind, found: Named[], typed: string) => { choices: (Named & { detail: string })[], help: string }}
   */
  function offered(kind, found, typed) {
    if (kind === 'model') {
      const choices = found.map(({ slug, name }) => {
        return { slug, name, detail: words.text('viewer', 'billions', models.get(slug)) };
      });
      return { choices, help: '' };
    }
    const devices = found.map(({ slug }) => hardware.get(slug));
    const machines = new Map(devices.map((device) => [device, soldAs(device, typed)]));
    const areMachines = devices.length > 1 && [...machines.values()].every(Boolean);
    if (areMachines)
      devices.sort(
        (a, b) =>
          String(b.released).localeCompare(String(a.released)) ||
          Number(b.compute_units) - Number(a.compute_units) ||
          a.memory_gib - b.memory_gib,
      );
    const choices = devices.map((device) => {
      const memory = words.shown('memory_gib', device.memory_gib);
      const name = machines.get(device);
      const detail = words.variant('viewer', 'sold_with', device.vendor ?? '', device);
      return name
        ? { slug: device.slug, name, detail }
        : { slug: device.slug, name: device.name, detail: memory };
    });
    const areMacs = devices.length > 1 && devices.every(({ vendor }) => vendor === 'apple');
    return { choices, help: areMacs ? words.text('viewer', 'which_mac') : '' };
  }

  /**
   * The slug that a name in an address means.
   * @type {(kind: Kind, typed: string, routeWith: (slug: string) => Route) => string}
   */
  function resolve(kind, typed, routeWith) {
    const found = names[kind].find(typed);
    if (found.length === 1) return found[0].slug;
    const { choices, help } = offered(kind, found.length ? found : names[kind].near(typed), typed);
    throw new NotFound(
      words.text('viewer', found.length ? 'ambiguous' : `no_such_${kind}`, { typed }),
      choices.slice(0, mostChoices).map((each) => ({ ...each, route: routeWith(each.slug) })),
      help,
      found.length > 0,
    );
  }

  /** @type {(typed: string, model: string) => string} */
  const labelIn = (typed, model) => (typed === model ? '' : labelInName(typed, models.get(model)));
  return { names, offered, resolve, labelIn };
}
