import * as vscode from 'vscode';
import { serverFor } from '../../language/servers';
import { Disposer } from '../disposer';
import type { Session } from '../session';
import { languageServers } from '../settings';
import { registerLibrary } from './library';
import { Supervisor } from './supervisor';
import { CONTAINER_SCHEME } from './uris';

/** Gives each language a server in the work container, from the moment that a file of it is first shown. */
export class LanguageServers extends Disposer {
  private readonly seen = new Set<string>();
  private supervisors: Supervisor[] = [];
  private log?: vscode.LogOutputChannel;

  constructor(private readonly session: Session) {
    super();
    const { connection, feedback } = session;
    this.own(
      registerLibrary(connection),
      // Waiting for a sync means that a server sees current files, and never causes a container to be made.
      connection.onDidSync((work) => this.supervisors.forEach((supervisor) => supervisor.offer(work))),
      vscode.window.onDidChangeVisibleTextEditors(() => this.noteVisible()),
      // This is also how the editor tells of a change of language.
      vscode.workspace.onDidOpenTextDocument(() => this.noteVisible()),
      vscode.workspace.onDidChangeConfiguration(
        (change) => change.affectsConfiguration('benchside.languageServers') && this.restart(),
      ),
      feedback.command('restartLanguageServers', () => this.restart()),
    );
    this.noteVisible();
  }

  override dispose(): void {
    for (const supervisor of this.supervisors.splice(0)) supervisor.dispose();
    super.dispose();
  }

  private async restart(): Promise<void> {
    await Promise.all(this.supervisors.splice(0).map((supervisor) => supervisor.stop()));
    for (const language of this.seen) this.supervise(language);
  }

  private noteVisible(): void {
    for (const { document } of vscode.window.visibleTextEditors) {
      const { uri, languageId } = document;
      if (this.seen.has(languageId) || !(this.session.pathOf(uri) || uri.scheme === CONTAINER_SCHEME))
        continue;
      this.seen.add(languageId);
      this.supervise(languageId);
    }
  }

  private supervise(language: string): void {
    const { session } = this;
    if (this.supervisors.some(({ server }) => server.languages.includes(language))) return;
    try {
      const server = serverFor(language, languageServers());
      if (!server) return;
      this.log ??= this.own(vscode.window.createOutputChannel('Benchside Language Servers', { log: true }));
      this.supervisors.push(new Supervisor(server, session, this.log));
      void session.connection.syncInBackground();
    } catch (error) {
      session.feedback.fail(error);
    }
  }
}
