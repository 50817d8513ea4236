import type {
  GoldMark,
  StepDetail,
  TimelineMessage,
  TimelineRow,
  TimelineUpdate,
} from '../src/editor/activity/timeline-messages';
import { element } from './elements';
import { Chart } from './timeline/chart';
import { detailView } from './timeline/detail';
import { StepList } from './timeline/list';
import './timeline.css';

const HINT =
  'Select a step to see its command and output, and its lines in the editor. ↑ and ↓ move by one step, and ← and → to the next with a tag.';

const host = acquireVsCodeApi<TimelineMessage, never>();
const send = (message: TimelineMessage): void => host.postMessage(message);

let rows: readonly TimelineRow[] = [];
let marks: readonly GoldMark[] = [];
let selected = 0;
let described: StepDetail | undefined;

const list = new StepList(choose, (step) => send({ type: 'enter', step }));
const chart = new Chart(
  (step) => {
    choose(step);
    list.focus();
  },
  () => send({ type: 'run', command: 'revealGold' }),
);
const detail = element('section', { className: 'detail', ariaLabel: 'Selected step', tabIndex: 0 });
const main = element('main', { hidden: true }, chart.root, list.root, detail);
const reason = element('p', {});
const importer = element(
  'button',
  { className: 'primary', onclick: () => send({ type: 'run', command: 'importTrajectory' }) },
  'Import Trajectory…',
);
const empty = element('div', { className: 'empty', hidden: true }, reason, importer);
document.body.append(main, empty);
show(0);

addEventListener('message', ({ data: update }: MessageEvent<TimelineUpdate>) => {
  switch (update.type) {
    case 'steps':
      rows = [...rows.slice(0, update.kept), ...update.rows];
      [main.hidden, empty.hidden] = [rows.length === 0, rows.length > 0];
      reason.textContent = update.caption;
      chart.setSteps(rows, update);
      list.setRows(rows);
      return takeFocus();
    case 'gold':
      marks = update.marks;
      chart.setGold(update);
      list.setMarks(marks);
      return describe(described);
    case 'select':
      return show(update.step);
    case 'detail':
      if (update.step !== selected) return;
      describe(update);
      detail.ariaBusy = 'false';
      return detail.scrollTo(0, 0);
  }
});
addEventListener('focus', takeFocus);
send({ type: 'ready' });

function choose(step: number): void {
  show(step);
  send({ type: 'select', step });
}

function show(step: number): void {
  if (step === 0) describe(undefined);
  if (step !== selected) detail.ariaBusy = String(step > 0);
  selected = step;
  list.select(step);
  chart.select(step);
}

function describe(step: StepDetail | undefined): void {
  described = step;
  detail.replaceChildren(step ? detailView(step, marks, send) : element('p', { className: 'muted' }, HINT));
}

/** The editor focuses the page, and the keys should work from then on. */
function takeFocus(): void {
  if (!document.hasFocus() || document.activeElement !== document.body) return;
  (rows.length > 0 ? list : importer).focus();
}
