import type {
  GoldMark,
  TimelineGold,
  TimelineRow,
  TimelineSteps,
} from '../../src/editor/activity/timeline-messages';
import { type Child, element } from '../elements';
import { curveOf, drawing, runsOf } from './drawing';
import { MARK_SYMBOLS, markLabel, percent } from './symbols';

/** The whole attempt at a glance: a lane for each phase, and below them what it had found of gold by then. */
export class Chart {
  private readonly caption = element('p', { className: 'caption muted' });
  private readonly lanes = element('div', { className: 'lanes' });
  private readonly found = element('div', { className: 'found-lanes' });
  private readonly cursor = element('div', { className: 'cursor', hidden: true });
  /** Lies over the tracks, and is as wide as they are. */
  private readonly ruler = element('div', { className: 'ruler' }, this.cursor);
  private readonly plot = element('div', { className: 'plot' }, this.lanes, this.found, this.ruler);
  private readonly offer = element('p', { className: 'muted', hidden: true });
  private count = 0;
  private selected = 0;
  private gold?: TimelineGold;

  readonly root = element(
    'section',
    { className: 'chart', ariaLabel: 'Overview' },
    this.caption,
    this.plot,
    this.offer,
  );

  constructor(
    private readonly choose: (step: number) => void,
    revealGold: () => void,
  ) {
    const reveal = element('button', { className: 'link', onclick: revealGold }, 'Reveal Gold');
    this.offer.append(reveal, ' to see which steps found it.');
    this.plot.onpointerdown = (event) => {
      if (event.button !== 0 || (event.target as Element).closest('.name')) return;
      event.preventDefault();
      this.plot.setPointerCapture(event.pointerId);
      this.choose(Number((event.target as HTMLElement).dataset.step ?? this.stepAt(event)));
    };
    this.plot.onpointermove = (event) => {
      const isDragged = this.plot.hasPointerCapture(event.pointerId) && event.movementX !== 0;
      if (isDragged && this.stepAt(event) !== this.selected) this.choose(this.stepAt(event));
    };
  }

  setSteps(rows: readonly TimelineRow[], { caption, shares }: TimelineSteps): void {
    this.count = rows.length;
    this.caption.textContent = this.caption.title = caption;
    const bars = (holds: (row: TimelineRow) => boolean): SVGElement =>
      drawing(this.count, [['bars', runsOf(rows, holds)]]);
    const repairs = rows.filter(({ isRepair }) => isRepair).length;
    const phases = shares.map(({ phase, share }) =>
      lane(
        phase,
        [label(phase, percent(share), `${percent(share)} of turns`)],
        bars((row) => row.phase === phase),
      ),
    );
    const repair = label('repair', String(repairs), 'Steps between a failed check and the next that passed');
    this.lanes.replaceChildren(
      ...phases,
      repairs > 0
        ? lane(
            'repair',
            [repair],
            bars((row) => row.isRepair),
          )
        : '',
    );
    if (this.gold) this.setGold(this.gold);
    this.select(this.selected);
  }

  setGold(gold: TimelineGold): void {
    this.gold = gold;
    this.offer.hidden = gold.state !== 'hidden';
    this.found.replaceChildren(
      gold.state === 'shown' ? this.markLane(gold.marks) : '',
      gold.recall.length > 0 ? this.recallLane(gold) : '',
    );
  }

  select(step: number): void {
    this.selected = step;
    this.cursor.hidden = step === 0;
    this.cursor.style.left = this.middleOf(step);
  }

  private markLane(marks: readonly GoldMark[]): HTMLElement {
    const symbols = marks.map((mark) => {
      const title = `Step ${mark.step}: ${markLabel(mark)}`;
      const className = `mark ${mark.isMissed ? 'missed' : 'found'}`;
      const symbol = element(
        'span',
        { className, title, role: 'img', ariaLabel: title },
        MARK_SYMBOLS[mark.kind],
      );
      symbol.dataset.step = String(mark.step);
      symbol.style.left = this.middleOf(mark.step);
      return symbol;
    });
    const key = Object.entries(MARK_SYMBOLS).map(([kind, symbol]) => `${symbol} first ${kind}`);
    return lane('marks', [label("gold's files", '', key.join('\n'))], ...symbols);
  }

  private recallLane({ recall }: TimelineGold): HTMLElement {
    const labels = recall.map(({ unit, rises }) => {
      const share = percent(rises.at(-1)?.[1] ?? 0);
      const line = label(unit, share, `${share} of gold's ${unit} had been read or edited by the end`);
      line.classList.add('key', unit);
      return line;
    });
    const curves = recall.map(({ unit, rises }) => [`curve ${unit}`, curveOf(rises, this.count)] as const);
    return lane(
      'recall',
      [label('inspection recall', '', 'The share of gold that had been read or edited'), ...labels],
      drawing(this.count, curves),
    );
  }

  private middleOf(step: number): string {
    return `${(100 * (step - 0.5)) / this.count}%`;
  }

  private stepAt({ clientX }: PointerEvent): number {
    const { left, width } = this.ruler.getBoundingClientRect();
    return Math.min(Math.max(Math.ceil(((clientX - left) / width) * this.count), 1), this.count);
  }
}

function lane(kind: string, labels: readonly Child[], ...drawn: Child[]): HTMLElement {
  return element(
    'div',
    { className: `lane ${kind}` },
    element('div', { className: 'name' }, ...labels),
    element('div', { className: 'track' }, ...drawn),
  );
}

function label(name: string, value: string, title: string): HTMLElement {
  return element('div', { title }, element('span', {}, name), ' ', element('span', {}, value));
}
