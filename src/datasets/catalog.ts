import type { Job } from '../model/job';
import { type Dataset, imageLabel, type Rejection, type Task, type TaskListing } from '../model/task';
import { IdIndex } from './id-index';
import { PackedList } from './packed-list';
import { unknownTask } from './select';
import { changedSince, type Entry, type Source } from './source';

export const MAX_REJECTIONS = 1000;
const MAX_REASON_LENGTH = 2000;

interface Card {
  readonly listing: TaskListing;
  readonly where: string;
  readonly address: unknown;
}

/** What a source holds, in little memory however much that is. Of two tasks with one id, the first is kept. */
export class Catalog {
  /** Including those that `rejected` only counts. */
  rejectedCount = 0;

  private readonly cards = new PackedList<Card>();
  private readonly index = new IdIndex();
  private readonly rejections: Rejection[] = [];

  /** The reason why `wanted` was rejected is kept however many came before it. */
  constructor(
    private readonly source: Source,
    private readonly name: string,
    private wanted?: string,
  ) {}

  get size(): number {
    return this.cards.length;
  }

  get rejected(): readonly Rejection[] {
    const more = this.rejectedCount - this.rejections.length;
    if (more === 0) return this.rejections;
    return [...this.rejections, { where: this.name, reason: `${more} more could not be read.` }];
  }

  async add(entry: Entry): Promise<void> {
    if ('reason' in entry) return this.reject(entry);
    const { task, where, address } = entry;
    const { id, benchmark, repo } = task;
    const first = await this.cardOf(id);
    if (first) return this.reject({ where, reason: `The id ${id} is already used by ${first.where}.`, id });
    this.index.add(id);
    const listing = { id, benchmark, repo, image: imageLabel(task.environment) };
    await this.cards.push({ listing, where, address });
  }

  /** A few hundred at a time, in the source's order. */
  async *listings(): AsyncGenerator<TaskListing[]> {
    for await (const page of this.cards.pages()) yield page.map(({ listing }) => listing);
  }

  async toDataset(): Promise<Dataset> {
    const tasks: TaskListing[] = [];
    for await (const page of this.listings()) tasks.push(...page);
    const { rejected, rejectedCount } = this;
    return { tasks, rejected, rejectedCount, read: (id, job) => this.read(id, job) };
  }

  private async read(id: string, job: Job): Promise<Task> {
    const card = await this.cardOf(id);
    if (!card) throw unknownTask(id, []);
    const task = await this.source.read(card.address, job);
    if (task.id !== id) throw changedSince(this.name);
    return task;
  }

  private async cardOf(id: string): Promise<Card | undefined> {
    for (const position of this.index.candidates(id)) {
      const card = await this.cards.at(position);
      if (card?.listing.id === id) return card;
    }
    return undefined;
  }

  private reject({ where, reason, id }: Rejection): void {
    this.rejectedCount++;
    if (id !== undefined && id === this.wanted) this.wanted = undefined;
    else if (this.rejections.length >= MAX_REJECTIONS) return;
    // A plain slice would keep the whole of a reason that quotes a huge row.
    const short =
      reason.length > MAX_REASON_LENGTH ? structuredClone(`${reason.slice(0, MAX_REASON_LENGTH)}…`) : reason;
    this.rejections.push({ where, reason: short, ...(id !== undefined && { id }) });
  }
}
