import { setTimeout as delay } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import * as vscode from 'vscode';
import { coalesce } from '../../attempt/coalesce';
import type { Store } from '../../attempt/store';
import type { Score } from '../../model/score';
import type { TaskListing } from '../../model/task';
import { bestScores } from '../../scoring/history';
import { Disposer } from '../disposer';
import type { Feedback } from '../feedback';
import { engineEndpoint } from '../settings';
import type { Shelf } from './shelf';

const PATIENCE_MS = 500;

/** `unknown` until an engine has answered. */
export type Presence = 'present' | 'absent' | 'built' | 'unknown';

/** What this machine has of a task. */
export interface Standing {
  readonly presence: Presence;
  readonly best?: Score;
}

/** Image presence and best scores for the datasets read so far. They come late, as an engine may be slow. */
export class Standings extends Disposer {
  private readonly changed = this.own(new vscode.EventEmitter<void>());
  readonly onDidChange = this.changed.event;
  /** Whether the last try to reach an engine failed. */
  lacksEngine = false;
  private images = new Map<string, boolean>();
  private scores = new Map<string, Score>();
  private refreshed?: Promise<unknown>;
  private readonly updates = [coalesce(() => this.readScores()), coalesce(() => this.askEngine())];

  constructor(
    private readonly store: Store,
    private readonly shelf: Shelf,
    private readonly feedback: Feedback,
  ) {
    super();
    this.own(
      shelf.onDidChange(() => this.refresh()),
      vscode.workspace.onDidChangeConfiguration(
        (change) => change.affectsConfiguration('benchside.engine') && this.refresh(),
      ),
    );
  }

  of({ id, image }: TaskListing): Standing {
    return { presence: this.presenceOf(image), best: this.scores.get(id) };
  }

  refresh(): void {
    if (this.shelf.datasets.length === 0) return;
    const updates = this.updates.map((update) => update());
    this.refreshed = Promise.all(updates).catch((error) => this.feedback.fail(error));
  }

  /** For a list that cannot be redrawn once it is shown. */
  async settle(): Promise<void> {
    await Promise.race([this.refreshed, delay(PATIENCE_MS)]);
  }

  private presenceOf(image: string): Presence {
    if (image === 'Dockerfile') return 'built';
    const isPresent = this.images.get(image);
    return isPresent === undefined ? 'unknown' : isPresent ? 'present' : 'absent';
  }

  private async readScores(): Promise<void> {
    const scores = await bestScores(this.store, (warning) => this.feedback.warn(warning));
    if (isDeepStrictEqual(scores, this.scores)) return;
    this.scores = scores;
    this.changed.fire();
  }

  private async askEngine(): Promise<void> {
    const names = this.shelf.datasets.flatMap(({ tasks }) => tasks.flatMap(({ image }) => image || []));
    const present = await this.store
      .connect(engineEndpoint())
      .then((engine) => engine.presentImages(names))
      .catch(() => undefined);
    const images = new Map(present && names.map((name) => [name, present.has(name)]));
    if (this.lacksEngine === !present && isDeepStrictEqual(images, this.images)) return;
    this.lacksEngine = !present;
    this.images = images;
    this.changed.fire();
  }
}
