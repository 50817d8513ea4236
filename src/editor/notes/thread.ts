import * as vscode from 'vscode';
import { clip } from '../../model/text';
import { splitLines } from '../../notes/follow';
import { fateLabel } from '../../notes/place';
import type { Note } from '../../notes/store';
import { iconless } from '../text';
import type { ShownNote } from './places';

const QUOTED_CHARS = 80;

/** A note as the editor shows it: a thread of one comment. Commands on that comment are given this object. */
export class NoteThread implements vscode.Comment, vscode.Disposable {
  readonly author = { name: 'You' };
  readonly timestamp: Date;
  /** A string is shown as text, never as Markdown. The editor puts here what the user has typed. */
  body: string;
  mode = vscode.CommentMode.Preview;

  constructor(
    readonly thread: vscode.CommentThread,
    public note: Note,
  ) {
    this.timestamp = new Date(note.createdAt);
    this.body = note.text;
    thread.canReply = false;
    thread.comments = [this];
  }

  update(shown: ShownNote): void {
    const { note, start, end, fate } = shown;
    const { thread } = this;
    this.note = note;
    thread.range = new vscode.Range(start - 1, 0, end - 1, 0);
    const line = clip(splitLines(note.source)[note.start - 1]?.trim() ?? '', QUOTED_CHARS);
    const was = (fate === 'changed' || fate === 'gone') && line ? `. It was: ${line}` : '';
    const label = iconless(fate === 'same' ? 'Note' : `Note (${fateLabel(shown)}${was})`);
    if (thread.label !== label) thread.label = label;
    if (this.mode === vscode.CommentMode.Preview && this.body !== note.text) this.setMode(this.mode);
  }

  /** It drops what was typed and not saved. */
  setMode(mode: vscode.CommentMode): void {
    [this.mode, this.body] = [mode, this.note.text];
    this.thread.comments = [this];
  }

  dispose(): void {
    this.thread.dispose();
  }
}
