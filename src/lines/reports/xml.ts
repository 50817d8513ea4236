import { XMLParser } from 'fast-xml-parser';
import type { CoverageReport, ReportedFile } from './report';

type Element = Readonly<Record<string, unknown>>;

/** A class or source file is left as text until it is wanted. */
const parser = new XMLParser({
  ignoreAttributes: false,
  parseTagValue: false,
  htmlEntities: true,
  stopNodes: ['*.class', '*.sourcefile', '*.methods'],
});

/** Cobertura or JaCoCo. Undefined for other XML, such as Clover's. Throws if it is cut short. */
export function readXmlReport(text: string): CoverageReport | undefined {
  const tag = /<(coverage|report)[\s>]/.exec(text.slice(0, 4000))?.[1];
  if (!tag) return undefined;
  if (!text.includes(`</${tag}>`)) throw new Error(`<${tag}> has no end`);
  const [root = {}] = children(parser.parse(text) as Element, tag);
  if (tag === 'report') return { format: 'JaCoCo', bases: [], files: jacocoFiles(root) };
  return 'packages' in root ? cobertura(root) : undefined;
}

function cobertura(root: Element): CoverageReport {
  const files = children(root, 'packages', 'package', 'classes', 'class').map((element) => ({
    path: attribute(element, 'filename'),
    lines: () => linesOf(children(opened(element), 'lines', 'line'), 'number', 'hits'),
  }));
  return { format: 'Cobertura', bases: children(root, 'sources', 'source').map(textOf), files };
}

/** A line ran if any of its instructions did. An aggregate report has a group for each module. */
function jacocoFiles(parent: Element): ReportedFile[] {
  const own = children(parent, 'package').flatMap((folder) =>
    children(folder, 'sourcefile').map((file) => ({
      path: [attribute(folder, 'name'), attribute(file, 'name')].filter(Boolean).join('/'),
      lines: () => linesOf(children(opened(file), 'line'), 'nr', 'ci'),
    })),
  );
  return [...own, ...children(parent, 'group').flatMap(jacocoFiles)];
}

function linesOf(elements: readonly Element[], number: string, hits: string): [number, boolean][] {
  return elements.map((line) => [Number(attribute(line, number)), Number(attribute(line, hits)) > 0]);
}

function opened(element: Element): Element {
  return children(parser.parse(`<file>${textOf(element)}</file>`) as Element, 'file')[0] ?? {};
}

/** The parser gives one child alone, several as an array, and one without attributes as its text. */
function children(parent: Element, tag: string, ...deeper: string[]): Element[] {
  const found = [parent[tag] ?? []]
    .flat()
    .map((child: unknown) => (typeof child === 'object' ? (child as Element) : { '#text': child }));
  const [next, ...rest] = deeper;
  return next === undefined ? found : found.flatMap((child) => children(child, next, ...rest));
}

function textOf(element: Element): string {
  return typeof element['#text'] === 'string' ? element['#text'] : '';
}

function attribute(element: Element, name: string): string {
  const value = element[`@_${name}`];
  return typeof value === 'string' ? value : '';
}
