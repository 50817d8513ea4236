import { isObject, type Settings } from './servers';

/** A JSON-RPC message. */
export type Message = Settings;

export interface Screened {
  readonly toEditor?: Message;
  readonly toServer?: Message;
}

const METHOD_NOT_FOUND = -32601;

/** All that a server may ask of the editor. It may apply no edit, open no document and offer no button. */
const ALLOWED = new Set([
  '$/cancelRequest',
  '$/progress',
  'textDocument/publishDiagnostics',
  'window/logMessage',
  'window/workDoneProgress/create',
  'workspace/semanticTokens/refresh',
]);

const FORBIDDEN_FIELDS = new Set([
  // The editor runs it on the host when a completion is accepted.
  'command',
  // It would get the server any document that the editor opens: the host's files, hidden tests, gold.
  'documentSelector',
  // A snippet can insert the clipboard.
  'insertTextFormat',
  // A link to anywhere.
  'codeDescription',
]);

/** The fields under which text is rendered as Markdown, or as a notification, whose links can run commands. */
const MARKUP_FIELDS = new Set(['contents', 'documentation', 'error']);

/** Decides what becomes of a message from a server, which runs in an untrusted container. */
export function screen(message: unknown, settings: Settings): Screened {
  if (!isObject(message)) return {};
  const { id, method, params } = message;
  const answer = (reply: Message): Screened =>
    id === undefined ? {} : { toServer: { jsonrpc: '2.0', id, ...reply } };

  if (method === undefined || ALLOWED.has(method as string)) {
    return { toEditor: disarmed(message, method === '$/progress') as Message };
  }
  switch (method) {
    case 'window/showMessage':
      return { toEditor: { jsonrpc: '2.0', method: 'window/logMessage', params } };
    case 'workspace/configuration': {
      const items: unknown[] = isObject(params) && Array.isArray(params.items) ? params.items : [];
      return answer({ result: items.map((item) => sectionOf(settings, item)) });
    }
    // Every change in the mirror is reported anyway, and nothing else may be watched.
    case 'client/registerCapability':
    case 'client/unregisterCapability':
    case 'window/showMessageRequest':
      return answer({ result: null });
    default:
      return answer({
        error: { code: METHOD_NOT_FOUND, message: 'Not available to a server in a container.' },
      });
  }
}

function sectionOf(settings: Settings, item: unknown): unknown {
  const names = isObject(item) && typeof item.section === 'string' ? item.section.split('.') : [];
  return names
    .filter(Boolean)
    .reduce<unknown>(
      (value, name) => (isObject(value) && Object.hasOwn(value, name) ? value[name] : null),
      settings,
    );
}

function disarmed(value: unknown, isMarkup: boolean): unknown {
  if (typeof value === 'string') return isMarkup ? inert(value) : value;
  if (Array.isArray(value)) return value.map((item) => disarmed(item, isMarkup));
  if (!isObject(value)) return value;
  return Object.fromEntries(
    Object.entries(value)
      .filter(([key]) => !FORBIDDEN_FIELDS.has(key))
      // `data` is the server's own, and only ever goes back to it.
      .map(([key, field]) => [
        key,
        key === 'data'
          ? field
          : disarmed(field, isMarkup || value.kind === 'markdown' || MARKUP_FIELDS.has(key)),
      ]),
  );
}

/**
 * Breaks images, which load unasked, and all links but those to the web. An invisible space does that without
 * parsing, so no disagreement with the editor's parser about what is code can let one through.
 */
export function inert(markdown: string): string {
  return markdown.replace(
    /!(?=\[)|\](?=:|\((?!https?:\/\/))|<(?=(?!https?:\/\/)[a-z][\w+.-]*:)/gi,
    '$&\u200b',
  );
}
