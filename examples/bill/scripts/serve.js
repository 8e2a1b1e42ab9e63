import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { basename, extname } from 'node:path';

const types = { '.html': 'text/html', '.js': 'text/javascript' };

// Serves src/ on a free port of the loopback interface, so that runs side by side do not meet.
export async function serve() {
  const server = createServer(async (request, response) => {
    const name = basename(request.url.split('?')[0]) || 'index.html';
    try {
      const body = await readFile(new URL(`../src/${encodeURIComponent(name)}`, import.meta.url));
      response.writeHead(200, { 'content-type': types[extname(name)] ?? 'text/plain' }).end(body);
    } catch {
      response.writeHead(404).end();
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { url: `http://127.0.0.1:${server.address().port}/`, close: () => server.close() };
}
