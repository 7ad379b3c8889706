// Chromium, and a static host on the loopback address.

import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { delimiter, extname, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { chromium } from 'playwright-core';

const types = {
  '.html': 'text/html',
  '.js': 'text/javascript',
  '.css': 'text/css',
  '.svg': 'image/svg+xml',
  '.json': 'application/json',
};

/**
 * Serves a folder at `base`, with 404.html for an unknown address, as GitHub Pages does.
 * `sent` lists the files with their gzipped sizes; `intercept` may delay a request, or return true
 * to break its connection.
 */
export async function serve(folder, base = '/') {
  const host = { sent: [], intercept: () => false };
  const read = (path) => readFile(join(folder, path)).catch(() => null);
  const server = createServer(async (request, response) => {
    const { pathname } = new URL(request.url, 'http://127.0.0.1');
    const path = pathname.replace(/\/$/, '/index.html').slice(base.length);
    if (await host.intercept(path)) return response.destroy();
    const found = pathname.startsWith(base) ? await read(path) : null;
    const body = found ?? (await read('404.html')) ?? '';
    host.sent.push({ path, bytes: path.endsWith('.gz') ? body.length : gzipSync(body).length });
    response.writeHead(found ? 200 : 404, {
      'content-type': types[found ? extname(path) : '.html'] ?? 'application/octet-stream',
    });
    response.end(body);
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return Object.assign(host, { url: `http://127.0.0.1:${server.address().port}${base}` });
}

/** The site's own handler, reading its folder but for the paths that `isHidden` takes. */
export async function handlerOf(folder, isHidden = () => false) {
  const { createHandler } = await import(join(folder, 'server/handler.js'));
  return createHandler((path) =>
    isHidden(path) ? null : readFile(join(folder, path)).catch(() => null),
  );
}

/** Serves a site through its handler. Gives the front page's address. */
export async function serveByHandler(folder, base) {
  const handle = await handlerOf(folder);
  const server = createServer(async (request, response) => {
    const reply = await handle(new Request(`http://127.0.0.1${request.url}`));
    response.writeHead(reply.status, Object.fromEntries(reply.headers));
    response.end(Buffer.from(await reply.arrayBuffer()));
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return `http://127.0.0.1:${server.address().port}${base}`;
}

export async function freePort() {
  const server = createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

/** Waits for a server that the test has started. */
export async function whenListening(port) {
  for (let tries = 0; tries < 600; ++tries) {
    if (await fetch(`http://127.0.0.1:${port}/`).catch(() => null)) return;
    await new Promise((resolve) => setTimeout(resolve, 100));
  }
  throw new Error(`Nothing listens on port ${port}.`);
}

export function launchChromium() {
  const onPath = process.env.PATH.split(delimiter).flatMap((folder) =>
    ['chromium', 'chromium-browser', 'google-chrome'].map((name) => join(folder, name)),
  );
  const executablePath = process.env.CHROMIUM ?? onPath.find((path) => existsSync(path));
  if (!executablePath) throw new Error('Install chromium, or name a browser in CHROMIUM.');
  return chromium.launch({
    executablePath,
    args: ['--disable-gpu', '--disable-quic'],
    timeout: 300_000,
  });
}

/** A tab whose `problems` collects console messages, errors, dialogs and outside requests. */
export async function watchedTab(browser, origin, options = {}, problems = []) {
  const tab = await (await browser.newContext(options)).newPage();
  tab.setDefaultTimeout(60_000);
  tab.on('console', (message) => {
    // A page without a file of its own arrives as 404.html, and headless WebGL has its remarks.
    const isPage =
      /404/.test(message.text()) && !/\.\w+$/.test(new URL(message.location().url).pathname);
    if (!isPage && !/WebGL|GL Driver/.test(message.text()))
      problems.push(`console: ${message.text()}`);
  });
  tab.on('pageerror', (error) => problems.push(`error: ${error.stack}`));
  tab.on('dialog', (dialog) => {
    problems.push(`dialog: ${dialog.message()}`);
    dialog.dismiss();
  });
  await tab.route(
    (url) => url.origin !== new URL(origin).origin,
    (route) => {
      problems.push(`outside request: ${route.request().url()}`);
      route.abort();
    },
  );
  return tab;
}

/** Does what changes the view, and waits until the new one is drawn. */
export async function drawn(tab, action) {
  await action?.();
  await tab.waitForSelector('main[aria-busy=false]');
}

/** Loads the address afresh. */
export async function visit(tab, url) {
  if (tab.url().split('#')[0] === url.split('#')[0]) await tab.goto('about:blank');
  await drawn(tab, () => tab.goto(url));
}
