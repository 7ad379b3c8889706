/**
 * @param {ReadBytes} read gives the bytes of the site's file at a path such as "light/site.json.gz",
 *   or null if there is none
 * @returns {(request: Request) => Promise<Response>}
 */
export function createHandler(read: ReadBytes): (request: Request) => Promise<Response>;
export type Bytes = Uint8Array | ArrayBuffer;
export type ReadBytes = (path: string) => Bytes | null | Promise<Bytes | null>;
