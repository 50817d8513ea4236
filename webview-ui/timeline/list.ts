import type { GoldMark, TimelineRow } from '../../src/editor/activity/timeline-messages';
import { element } from '../elements';
import { MARK_SYMBOLS, markLabel } from './symbols';

/** As in timeline.css. */
const ROW_PX = 22;
const SPARE_ROWS = 10;

/** A list box that holds only the rows in sight, and the selected one. Steps count from 1. */
export class StepList {
  private readonly canvas = element('div', { role: 'presentation' });
  private readonly drawn = new Map<number, HTMLElement>();
  private rows: readonly TimelineRow[] = [];
  private marks = new Map<number, GoldMark[]>();
  private selected = 0;

  readonly root = element(
    'div',
    { className: 'steps', role: 'listbox', ariaLabel: 'Steps', tabIndex: 0 },
    this.canvas,
  );

  constructor(
    private readonly choose: (step: number) => void,
    private readonly enter: (step: number) => void,
  ) {
    this.root.onscroll = () => this.draw();
    this.root.onkeydown = (event) => this.press(event);
    new ResizeObserver(() => this.draw()).observe(this.root);
  }

  focus(): void {
    this.root.focus({ preventScroll: true });
  }

  /** Like a terminal, it follows new rows while it is scrolled to the end. */
  setRows(rows: readonly TimelineRow[]): void {
    const { scrollTop, clientHeight } = this.root;
    const isSequel = this.rows[0] !== undefined && this.rows[0] === rows[0];
    const isAtEnd = scrollTop + clientHeight > (this.rows.length - 0.5) * ROW_PX;
    this.rows = rows;
    this.canvas.style.height = `${rows.length * ROW_PX}px`;
    if (!isSequel) this.root.scrollTop = 0;
    else if (isAtEnd) this.root.scrollTop = rows.length * ROW_PX;
    this.redraw();
  }

  setMarks(marks: readonly GoldMark[]): void {
    this.marks = new Map();
    for (const mark of marks) this.marks.set(mark.step, [...(this.marks.get(mark.step) ?? []), mark]);
    this.redraw();
  }

  /** 0 selects none. */
  select(step: number): void {
    const { scrollTop, clientHeight } = this.root;
    const top = (step - 1) * ROW_PX;
    const nearest = Math.min(top, Math.max(scrollTop, top + ROW_PX - clientHeight));
    const isJump = Math.abs(nearest - scrollTop) > ROW_PX;
    this.selected = step;
    if (step > 0) this.root.scrollTop = isJump ? top - (clientHeight - ROW_PX) / 2 : nearest;
    this.draw();
  }

  private press(event: KeyboardEvent): void {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    const { selected, rows } = this;
    const page = Math.max(1, Math.floor(this.root.clientHeight / ROW_PX) - 1);
    const isNotable = (index: number): boolean => this.marks.has(index + 1) || !!rows[index]?.tags.length;
    const targets: Record<string, (() => number) | undefined> = {
      ArrowUp: () => selected - 1,
      ArrowDown: () => selected + 1,
      ArrowLeft: () => rows.findLastIndex((_, at) => at + 1 < selected && isNotable(at)) + 1 || selected,
      ArrowRight: () => rows.findIndex((_, at) => at + 1 > selected && isNotable(at)) + 1 || selected,
      PageUp: () => selected - page,
      PageDown: () => selected + page,
      Home: () => 1,
      End: () => rows.length,
    };
    const target = targets[event.key]?.();
    if (target !== undefined) this.choose(Math.min(Math.max(target, 1), rows.length));
    else if (event.key === 'Enter' && selected > 0) this.enter(selected);
    else return;
    event.preventDefault();
  }

  private redraw(): void {
    this.drawn.clear();
    this.canvas.replaceChildren();
    this.draw();
  }

  /** Rows that stay are left in place, so that a click or a screen reader does not lose them. */
  private draw(): void {
    const { scrollTop, clientHeight } = this.root;
    const first = Math.floor(scrollTop / ROW_PX) + 1 - SPARE_ROWS;
    const length = Math.ceil(clientHeight / ROW_PX) + 2 * SPARE_ROWS;
    const wanted = new Set([...Array.from({ length }, (_, index) => first + index), this.selected]);
    for (const [step, node] of this.drawn) if (!wanted.has(step) && this.drawn.delete(step)) node.remove();

    let next: HTMLElement | null = null;
    for (const step of [...wanted].sort((a, b) => b - a)) {
      const row = this.rows[step - 1];
      if (!row) continue;
      next = this.drawn.get(step) ?? this.canvas.insertBefore<HTMLElement>(this.option(row, step), next);
      next.ariaSelected = String(step === this.selected);
      this.drawn.set(step, next);
    }
    if (this.drawn.has(this.selected))
      this.root.setAttribute('aria-activedescendant', `step-${this.selected}`);
    else this.root.removeAttribute('aria-activedescendant');
  }

  private option({ phase, isRepair, text, tags }: TimelineRow, step: number): HTMLElement {
    const marks = this.marks.get(step) ?? [];
    const words = [
      phase,
      isRepair && 'repair',
      text,
      ...tags.map((tag) => tag.text),
      ...marks.map(markLabel),
    ];
    const tag = (className: string, label: string): HTMLElement =>
      element('span', { className: `tag ${className}` }, label);
    const mark = marks.find(({ isMissed }) => isMissed) ?? marks[0];
    const option = element(
      'div',
      {
        id: `step-${step}`,
        className: `step ${phase}`,
        role: 'option',
        ariaLabel: [`Step ${step}`, ...words].filter(Boolean).join(', '),
        ariaPosInSet: String(step),
        ariaSetSize: String(this.rows.length),
        title: [text, ...marks.map(markLabel)].join('\n'),
        onclick: () => this.choose(step),
        ondblclick: () => this.enter(step),
      },
      element('span', { className: 'number' }, String(step)),
      element('span', { className: 'phase' }, phase),
      element('span', { className: 'text' }, text),
      isRepair && tag('repair', 'repair'),
      ...tags.map(({ tone, text }) => tag(tone, text)),
      mark && tag(mark.isMissed ? 'missed' : 'found', `${MARK_SYMBOLS[mark.kind]} gold file`),
    );
    option.style.top = `${(step - 1) * ROW_PX}px`;
    option.style.setProperty('--digits', String(String(this.rows.length).length));
    return option;
  }
}
