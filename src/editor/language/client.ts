import { posix } from 'node:path';
import * as vscode from 'vscode';
import {
  BaseLanguageClient,
  CloseAction,
  DidChangeWatchedFilesNotification,
  type DynamicFeature,
  ErrorAction,
  FileChangeType,
  type InitializeParams,
  type MessageTransports,
  type StaticFeature,
} from 'vscode-languageclient/node';
import { coalesce } from '../../attempt/coalesce';
import type { Launched } from '../../language/launch';
import type { Server } from '../../language/servers';
import type { Session } from '../session';
import { screenedTransports } from './transport';
import { CONTAINER_SCHEME, containerPathOf, editorUri } from './uris';

/** Those that only show things. Code actions, lenses, links and renames would act on the host for the server. */
const FEATURES = new Set([
  ...['didOpen', 'didChange', 'didSave', 'didClose', 'completion', 'hover', 'signatureHelp']
    .concat(
      'definition',
      'declaration',
      'typeDefinition',
      'implementation',
      'references',
      'documentHighlight',
    )
    .concat('documentSymbol', 'semanticTokens', 'prepareCallHierarchy', 'prepareTypeHierarchy')
    .map((name) => `textDocument/${name}`),
  'workspace/symbol',
  'window/workDoneProgress/create',
]);

const BATCH_MS = 100;

/** The editor's side of one server process. It never restarts it, and tells of trouble only in the log. */
export class ContainerClient extends BaseLanguageClient {
  constructor(
    server: Server,
    private readonly launched: Launched,
    private readonly session: Session,
    outputChannel: vscode.LogOutputChannel,
  ) {
    const { paths } = launched;
    const serverUri = (path: string): string => vscode.Uri.from({ scheme: 'file', path }).toString();
    const inMirror = { baseUri: serverUri(paths.root), pattern: '**' };
    super('benchside', server.name, {
      documentSelector: server.languages.flatMap((language) => [
        { language, scheme: 'file', pattern: inMirror },
        { language, scheme: CONTAINER_SCHEME },
      ]),
      workspaceFolder: { uri: vscode.Uri.file(paths.mirror), name: posix.basename(paths.root), index: 0 },
      uriConverters: {
        code2Protocol: (uri) => serverUri(containerPathOf(paths, uri) ?? '/'),
        protocol2Code: (uri) => editorUri(paths, vscode.Uri.parse(uri).path),
      },
      initializationOptions: server.initializationOptions,
      diagnosticCollectionName: server.name,
      outputChannel,
      initializationFailedHandler: () => false,
      errorHandler: {
        error: () => ({ action: ErrorAction.Continue, handled: true }),
        closed: () => ({
          action: CloseAction.DoNotRestart,
          handled: true,
          message: `${server.name} has ended.`,
        }),
      },
      middleware: {
        // Nobody can fix a library here.
        handleDiagnostics: (uri, diagnostics, next) => next(uri, uri.scheme === 'file' ? diagnostics : []),
        didSave: async (document, next) => {
          const path = session.pathOf(document.uri);
          if (path) await session.connection.push(path);
          if (this.isRunning()) await next(document);
        },
      },
    });
  }

  /** Tells the server of changes in the mirror, each once the container has it. */
  reportChanges(): vscode.Disposable {
    const { session } = this;
    const pending = new Map<string, FileChangeType>();
    const pushes: Promise<void>[] = [];
    const report = coalesce(async () => {
      const changes = [...pending].map(([uri, type]) => ({ uri, type }));
      pending.clear();
      await Promise.all(pushes.splice(0));
      if (this.isRunning()) await this.sendNotification(DidChangeWatchedFilesNotification.type, { changes });
    }, BATCH_MS);
    const note = (type: FileChangeType) => (file: vscode.Uri) => {
      const path = session.pathOf(file);
      if (!path) return;
      pushes.push(session.connection.push(path));
      const uri = this.code2ProtocolConverter.asUri(file);
      // A new file is still new after a write.
      if (type !== FileChangeType.Changed || !pending.has(uri)) pending.set(uri, type);
      report().catch(() => undefined);
    };
    const watcher = vscode.workspace.createFileSystemWatcher(
      new vscode.RelativePattern(session.uriOf(''), '**'),
    );
    watcher.onDidCreate(note(FileChangeType.Created));
    watcher.onDidChange(note(FileChangeType.Changed));
    watcher.onDidDelete(note(FileChangeType.Deleted));
    return watcher;
  }

  override registerFeature(feature: StaticFeature | DynamicFeature<unknown>): void {
    const state = 'registrationType' in feature ? undefined : feature.getState();
    const method =
      'registrationType' in feature ? feature.registrationType.method : state && 'id' in state && state.id;
    if (method && FEATURES.has(method)) super.registerFeature(feature);
  }

  /** A notification would render a server's words as links, which can run commands. */
  override error(message: string, data?: unknown): void {
    super.error(message, data, false);
  }

  protected override createMessageTransports(): Promise<MessageTransports> {
    return Promise.resolve(screenedTransports(this.launched));
  }

  protected override fillInitializeParams(params: InitializeParams): void {
    super.fillInitializeParams(params);
    params.rootPath = this.launched.paths.root;
    // The server is promised only what the gate lets through.
    const { textDocument = {}, workspace } = params.capabilities;
    for (const capability of Object.values({ ...textDocument, symbol: workspace?.symbol })) {
      if (capability && 'dynamicRegistration' in capability) capability.dynamicRegistration = false;
    }
    if (textDocument.completion?.completionItem)
      textDocument.completion.completionItem.snippetSupport = false;
    params.capabilities.window = { workDoneProgress: true };
    params.capabilities.workspace = {
      symbol: workspace?.symbol,
      semanticTokens: workspace?.semanticTokens,
      configuration: true,
      didChangeWatchedFiles: { dynamicRegistration: true, relativePatternSupport: true },
    };
  }
}
