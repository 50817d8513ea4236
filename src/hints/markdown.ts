import { posix } from 'node:path';
import { groupBy } from '../model/multimap';
import type { Hint, HintedFile, HintedSignature } from './hint';

/** For a person to read, or to paste into an agent's prompt. The task's own text is only ever code in it. */
export function hintMarkdown({ files, signatures, unparsed = [] }: Hint): string {
  const paragraphs = [
    ...(files ? fileParagraphs(files) : []),
    ...(signatures ? signatureParagraphs(signatures, unparsed) : []),
  ];
  return `${paragraphs.join('\n\n')}\n`;
}

function fileParagraphs(files: readonly HintedFile[]): string[] {
  const heading = '## Hint: files';
  if (files.length === 0) return [heading, 'The reference solution changes no file of the repository.'];
  const lead = `The reference solution touches ${files.length === 1 ? 'this file' : `these ${files.length} files`}:`;
  return [heading, lead, fenced('text', treeLines(files).join('\n'))];
}

/** The paths are relative to the folder that is drawn. Folders that hold only one other share its line. */
function treeLines(files: readonly HintedFile[], isTop = true): string[] {
  const entries = [...groupBy(files, ({ path }) => /^[^/]*\/?/.exec(path)?.[0] ?? '')];
  return entries.flatMap(([name, inside], index) => {
    const [branch, stem] = isTop
      ? ['', '']
      : index < entries.length - 1
        ? ['├── ', '│   ']
        : ['└── ', '    '];
    if (!name.endsWith('/')) return inside.map(({ change }) => `${branch}${oneLine(name)}  (${change})`);
    const folder = sharedFolder(inside);
    const below = inside.map((file) => ({ ...file, path: file.path.slice(folder.length) }));
    return [branch + oneLine(folder), ...treeLines(below, false).map((line) => stem + line)];
  });
}

function sharedFolder(files: readonly HintedFile[]): string {
  let folder = posix.dirname(files[0]?.path ?? '');
  while (!files.every(({ path }) => path.startsWith(`${folder}/`))) folder = posix.dirname(folder);
  return `${folder}/`;
}

function signatureParagraphs(signatures: readonly HintedSignature[], unparsed: readonly string[]): string[] {
  const lead =
    signatures.length > 0
      ? 'The reference solution adds these classes and functions, or changes their signatures. Bodies are left out, and so is all that changes only inside one.'
      : `The reference solution adds no class or function, and changes no signature${unparsed.length > 0 ? ', in the files that could be parsed' : ''}.`;
  const sections = [...groupBy(signatures, ({ path }) => path)].flatMap(([path, inFile]) => {
    const extension = posix.extname(path).slice(1).toLowerCase();
    const comment = extension.startsWith('py') ? '#' : '//';
    const entries = inFile.map(({ change, owner, signature }) => {
      const place = owner === undefined ? '' : ` ${change === 'added' ? 'to' : 'in'} ${oneLine(owner)}`;
      return `${comment} ${change}${place}\n${signature}`;
    });
    return [`### ${code(path)}`, fenced(comment === '#' ? 'python' : extension, entries.join('\n\n'))];
  });
  const rest = unparsed.length > 0 ? [`Not parsed for signatures: ${unparsed.map(code).join(', ')}.`] : [];
  return ['## Hint: signatures', lead, ...sections, ...rest];
}

function fenced(language: string, text: string): string {
  const fence = backticksAround(text, 3);
  return `${fence}${language}\n${text}\n${fence}`;
}

function code(text: string): string {
  const fence = backticksAround(text, 1);
  return [fence, oneLine(text), fence].join(fence.length > 1 ? ' ' : '');
}

function backticksAround(text: string, least: number): string {
  return '`'.repeat((text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), least));
}

function oneLine(text: string): string {
  return /\p{Cc}/u.test(text) ? JSON.stringify(text) : text;
}
