import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { createServer } from 'node:http';
import { join, sep } from 'node:path';

const PAGE_SIZE = 2;

/**
 * One dataset behind the Hub's documented API, on loopback. As on the Hub, listings come in pages, files redirect
 * to their storage, and a commit stays as it was: each state of `files` that is asked about becomes one.
 * `intercept` may answer a request itself, and returns true if it did.
 */
export async function startHub(name, files) {
  const commits = new Map();
  const server = createServer((request, response) => {
    const url = new URL(request.url, hub.url);
    const isBody = url.pathname.startsWith('/storage/') && !request.headers.range;
    hub.requests.push({ path: url.pathname, authorization: request.headers.authorization, isBody });
    if (hub.intercept?.({ path: url.pathname, isBody }, response)) return;

    const route = new RegExp(
      `^(?:(?:/api)?/datasets/${name})?/(revision|tree|resolve|storage)/([^/]+)/?(.*)`,
    );
    const [, action, revision, path] = route.exec(url.pathname) ?? [];
    const sha = revision === 'main' ? commit() : revision;
    const tree = commits.get(sha);
    if (!tree) refuse(response, 404);
    else if (action === 'revision') sendJson(response, { id: name, sha });
    else if (action === 'tree') list(tree, url, response);
    else if (action === 'resolve') response.writeHead(302, { Location: `/storage/${sha}/${path}` }).end();
    else if (decodeURIComponent(path) in tree)
      serve(Buffer.from(tree[decodeURIComponent(path)]), isBody, response);
    else refuse(response, 404);
  });

  function commit() {
    const sha = oidOf(
      Object.entries(hub.files)
        .map(([path, content]) => path + oidOf(content))
        .join(),
    );
    commits.set(sha, { ...hub.files });
    return sha;
  }

  function list(tree, url, response) {
    const entries = Object.entries(tree).map(([path, content]) => ({
      type: 'file',
      path,
      oid: oidOf(content),
      size: Buffer.byteLength(content),
    }));
    entries.unshift({ type: 'directory', path: 'data', oid: oidOf(''), size: 0 });
    const from = Number(url.searchParams.get('cursor'));
    url.searchParams.set('cursor', String(from + PAGE_SIZE));
    if (from + PAGE_SIZE < entries.length) response.setHeader('Link', `<${url}>; rel="next"`);
    sendJson(response, entries.slice(from, from + PAGE_SIZE));
  }

  await once(server.listen(0, '127.0.0.1'), 'listening');
  const hub = {
    url: `http://127.0.0.1:${server.address().port}`,
    files: { ...files },
    requests: [],
    intercept: undefined,
    /** The paths of the files that were sent since the last call, sorted. */
    takeDownloads: () =>
      hub.requests
        .splice(0)
        .flatMap(({ path, isBody }) => (isBody ? decodeURIComponent(path.split('/').slice(3).join('/')) : []))
        .sort(),
    stop: () => new Promise((resolve) => server.close(resolve).closeAllConnections()),
  };
  return hub;
}

/** The files of a folder as the Hub would hold them under `prefix`: content, and no modes. */
export function uploaded(folder, prefix) {
  return Object.fromEntries(
    readdirSync(folder, { recursive: true })
      .filter((path) => statSync(join(folder, path)).isFile())
      .map((path) => [prefix + path.replaceAll(sep, '/'), readFileSync(join(folder, path))]),
  );
}

export function refuse(response, status) {
  return response.writeHead(status, { 'Content-Type': 'application/json' }).end('{"error": "Refused"}');
}

function serve(content, isBody, response) {
  response.setHeader('ETag', `"${oidOf(content)}"`);
  if (isBody) response.end(content);
  else if (content.length === 0) refuse(response, 416);
  else
    response.writeHead(206, { 'Content-Range': `bytes 0-0/${content.length}` }).end(content.subarray(0, 1));
}

const sendJson = (response, value) =>
  response.setHeader('Content-Type', 'application/json').end(JSON.stringify(value));

const oidOf = (content) => createHash('sha1').update(content).digest('hex');
