import assert from 'node:assert/strict';
import Ajv from 'ajv/dist/2020.js';
import { readJson } from './grid.js';

// The shipped schemas allow members that later versions add. Here each must be described.
function closed(schema) {
  return JSON.parse(JSON.stringify(schema), (_, value) =>
    value?.type === 'object' && value.properties
      ? { additionalProperties: false, ...value }
      : value,
  );
}

/** Returns check(name, value): `name` is a schema of the export, or "schema#Definition". */
export function schemaChecker(folder) {
  const ajv = new Ajv({ strict: true, allowUnionTypes: true });
  return (name, value) => {
    const [file, definition] = name.split('#');
    if (!ajv.getSchema(file))
      ajv.addSchema(closed(readJson(folder, `schemas/${file}.schema.json`)), file);
    const validate = ajv.getSchema(definition ? `${file}#/$defs/${definition}` : file);
    assert.ok(validate(value), `${name}: ${JSON.stringify(validate.errors)}`);
  };
}
