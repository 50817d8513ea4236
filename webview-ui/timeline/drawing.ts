import type { Rises, TimelineRow } from '../../src/editor/activity/timeline-messages';

const SVG = 'http://www.w3.org/2000/svg';

/** A step is one unit wide, and the whole is one unit high. */
export function drawing(
  count: number,
  paths: readonly (readonly [className: string, outline: string])[],
): SVGElement {
  const node = (tag: string, attributes: Record<string, string>): SVGElement => {
    const made = document.createElementNS(SVG, tag);
    for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
    return made;
  };
  const svg = node('svg', {
    viewBox: `0 0 ${count} 1`,
    preserveAspectRatio: 'none',
    'aria-hidden': 'true',
  });
  svg.append(...paths.map(([className, d]) => node('path', { class: className, d })));
  return svg;
}

export function runsOf(rows: readonly TimelineRow[], holds: (row: TimelineRow) => boolean): string {
  const isOn = rows.map(holds);
  const edges = (on: boolean, at: number): string =>
    (on && !isOn[at - 1] ? `M${at} 0v1` : '') + (on && !isOn[at + 1] ? `H${at + 1}V0z` : '');
  return isOn.map(edges).join('');
}

export function curveOf(rises: Rises, count: number): string {
  return `M0 1${rises.map(([step, share]) => `H${step - 0.5}V${1 - share}`).join('')}H${count}`;
}
