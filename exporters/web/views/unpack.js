/**
 * Some servers unpack a .gz file on the way, so its first byte decides and not its name.
 * @param {Blob} body
 */
export async function unpacked(body) {
  const isGzip = new Uint8Array(await body.slice(0, 1).arrayBuffer())[0] === 0x1f;
  return new Response(isGzip ? body.stream().pipeThrough(new DecompressionStream('gzip')) : body);
}

/** @param {Blob} body */
export const unpackedJson = async (body) => (await unpacked(body)).json();
