// Chromium, and a plain file server on the loopback address.

import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { delimiter, extname, join } from 'node:path';
import { chromium } from 'playwright-core';

const types = {
  '.html': 'text/html',
  '.js': 'text/javascript',
  '.css': 'text/css',
  '.svg': 'image/svg+xml',
  '.json': 'application/json',
};

export async function serve(folder) {
  const server = createServer(async (request, response) => {
    const { pathname } = new URL(request.url, 'http://127.0.0.1');
    const path = join(folder, pathname.replace(/\/$/, '/index.html'));
    const body = await readFile(path).catch(() => null);
    response.writeHead(body ? 200 : 404, {
      'content-type': types[extname(path)] ?? 'application/octet-stream',
    });
    response.end(body);
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return `http://127.0.0.1:${server.address().port}/`;
}

export function launchChromium() {
  const onPath = process.env.PATH.split(delimiter).flatMap((folder) =>
    ['chromium', 'chromium-browser', 'google-chrome'].map((name) => join(folder, name)),
  );
  const executablePath = process.env.CHROMIUM ?? onPath.find((path) => existsSync(path));
  if (!executablePath) throw new Error('Install chromium, or name a browser in CHROMIUM.');
  return chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic'] });
}

/** A tab whose `problems` collects console messages, errors, dialogs and outside requests. */
export async function watchedTab(browser, origin, options = {}) {
  const tab = await (await browser.newContext(options)).newPage();
  const problems = [];
  tab.setDefaultTimeout(30_000);
  tab.on('console', (message) => problems.push(`console: ${message.text()}`));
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
  return { tab, problems };
}

/** Does what changes the view, and waits until the new one is drawn. */
export async function redrawn(tab, action) {
  await tab.evaluate(() => document.querySelector('main > *')?.setAttribute('data-old', ''));
  await action();
  await tab.waitForSelector('main[aria-busy=false]:not(:has([data-old]))');
}
