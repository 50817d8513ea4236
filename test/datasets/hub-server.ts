import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';

const PAGE_SIZE = 2;

/**
 * One dataset behind the Hub's documented API, on loopback. As on the Hub, listings come in pages and files
 * redirect to their storage. `intercept` may answer a request itself, and returns true if it did.
 */
export async function startHub(name, files) {
  const server = createServer((request, response) => {
    const url = new URL(request.url, hub.url);
    const isBody = url.pathname.startsWith('/storage/') && !request.headers.range;
    hub.requests.push({ path: url.pathname, authorization: request.headers.authorization, isBody });
    if (hub.intercept?.({ path: url.pathname, isBody }, response)) return;
    const [, path] = url.pathname.split(`/datasets/${name}/resolve/main/`);
    if (url.pathname === `/api/datasets/${name}/tree/main`) list(url, response);
    else if (path) response.writeHead(302, { Location: `/storage/${path}` }).end();
    else if (url.pathname.startsWith('/storage/'))
      serve(decodeURIComponent(url.pathname.slice(9)), isBody, response);
    else refuse(response, 404);
  });

  function list(url, response) {
    const entries = Object.entries(hub.files).map(([path, content]) => ({
      type: 'file',
      path,
      oid: oidOf(content),
      size: Buffer.byteLength(content),
    }));
    entries.unshift({ type: 'directory', path: 'data', oid: oidOf(''), size: 0 });
    const from = Number(url.searchParams.get('cursor'));
    url.searchParams.set('cursor', String(from + PAGE_SIZE));
    if (from + PAGE_SIZE < entries.length) response.setHeader('Link', `<${url}>; rel="next"`);
    response
      .setHeader('Content-Type', 'application/json')
      .end(JSON.stringify(entries.slice(from, from + PAGE_SIZE)));
  }

  function serve(path, isBody, response) {
    const content = Buffer.from(hub.files[path]);
    response.setHeader('ETag', `"${oidOf(content)}"`);
    if (isBody) response.end(content);
    else
      response.writeHead(206, { 'Content-Range': `bytes 0-0/${content.length}` }).end(content.subarray(0, 1));
  }

  await once(server.listen(0, '127.0.0.1'), 'listening');
  const hub = {
    url: `http://127.0.0.1:${server.address().port}`,
    files: { ...files },
    requests: [],
    intercept: undefined,
    stop: () => new Promise((resolve) => server.close(resolve).closeAllConnections()),
  };
  return hub;
}

export function refuse(response, status) {
  return response.writeHead(status, { 'Content-Type': 'application/json' }).end('{"error": "Refused"}');
}

const oidOf = (content) => createHash('sha1').update(content).digest('hex');
