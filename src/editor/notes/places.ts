import { posix } from 'node:path';
import * as vscode from 'vscode';
import { placeIn, placeInAttempt, type PlacedNote } from '../../notes/place';
import type { Note, NotedFile } from '../../notes/store';
import { Disposer } from '../disposer';
import { Documents } from '../documents';
import type { Coverage } from '../gold/coverage';
import type { Scores } from '../results/scores';

const TEST_SCHEME = 'benchside-test';

export interface ShownNote extends PlacedNote {
  readonly uri: vscode.Uri;
}

/** Between documents and the files that notes are about. */
export class NotePlaces extends Disposer {
  private readonly copies = this.own(
    new Documents(vscode.Uri.parse('benchside-note:/'), {
      badge: 'RO',
      tooltip: 'Read-only: as it was when the note was written',
    }),
  );

  constructor(
    private readonly coverage: Coverage,
    private readonly scores: Scores,
  ) {
    super();
  }

  /** Undefined for a document that takes no notes. */
  fileAt(uri: vscode.Uri): NotedFile | undefined {
    const gold = this.coverage.goldDocuments.uriOf('');
    if (uri.scheme === gold.scheme) return { side: 'gold', path: posix.relative(gold.path, uri.path) };
    if (uri.scheme === TEST_SCHEME)
      return { side: 'test', path: uri.authority ? uri.path : uri.path.slice(1) };
    const path = this.coverage.session.pathOf(uri);
    return path === undefined ? undefined : { side: 'attempt', path };
  }

  /** Notes on gold are hidden while gold is. One whose file cannot be opened is shown on a copy of that. */
  async show(notes: readonly Note[]): Promise<ShownNote[]> {
    const copies = new Map<string, string>();
    const shown: ShownNote[] = [];
    for (const note of notes.filter(({ side }) => side !== 'gold' || this.coverage.view)) {
      const { uri, ...placed } = await this.find(note);
      const copy = posix.join(note.id.slice(0, 8), note.path);
      if (!uri) copies.set(copy, note.source);
      shown.push({ ...placed, uri: uri ?? this.copies.uriOf(copy) });
    }
    this.copies.set(copies);
    return shown;
  }

  private async find(note: Note): Promise<PlacedNote & { uri?: vscode.Uri }> {
    const { session, goldDocuments } = this.coverage;
    if (note.side === 'attempt') {
      const unsaved = new Map([...session.unsaved()].map(([path, document]) => [path, document.getText()]));
      const placed = await placeInAttempt(
        note,
        session.attempt,
        session.submission?.changes ?? new Map(),
        unsaved,
      );
      return { ...placed, uri: placed.fate === 'file-gone' ? undefined : session.uriOf(placed.path) };
    }
    const uri =
      note.side === 'gold'
        ? goldDocuments.has(note.path) && goldDocuments.uriOf(note.path)
        : this.scores.locate({ path: note.path, line: 1 })?.uri;
    if (!uri || this.fileAt(uri)?.side !== note.side) return placeIn(note, note.source);
    const document = vscode.workspace.textDocuments.find((each) => each.uri.toString() === uri.toString());
    return { ...placeIn(note, document?.getText() ?? note.source), uri };
  }
}
