// Tools that search files and list them.
import { readHits, readNames } from '../hits';
import { integer } from '../log';
import { moveTo } from '../place';
import { shownLines } from '../shown';
import { failure, field, type Tool } from './tool';

export const grep: Tool = (use) => {
  const { input, result, place } = use;
  if (result.isError) return { ...failure(use), purpose: 'search' };
  const lines = shownLines(result.output).filter(
    (line) => !/^(No matches found|\[Showing results)/.test(line),
  );
  const target = field(input, 'path', 'dir_path');
  if (lines.some((line) => line.startsWith('File: '))) {
    // Gemini CLI names each file once, from the folder that was searched.
    const headed = lines.map((line) => line.replace(/^File: /, '').replace(/^L(\d+)([:-]) ?/, '$1$2'));
    const hasContext = headed.some((line) => /^\d+-/.test(line));
    return {
      ...readHits(headed, { place: moveTo(place, target ?? '.'), isNumbered: true, hasContext }),
      purpose: 'search',
    };
  }
  if (input.output_mode !== 'content') return list(use);
  const hasContext = ['-A', '-B', '-C', 'context'].some((name) => integer(input[name]));
  const isNumbered = lines.some((line) => /^([^\s:]+:)?\d+:/.test(line));
  const isOneFile = target !== undefined && /\.\w+$/.test(target);
  return {
    ...readHits(lines, { place, target: isOneFile ? target : undefined, isNumbered, hasContext }),
    purpose: 'search',
  };
};

export const list: Tool = (use) => ({
  ...(use.result.isError ? failure(use) : { seen: readNames(shownLines(use.result.output), use.place) }),
  purpose: 'search',
});

/** The names in one folder, or Claude Code's indented tree of it. */
export const listFolder: Tool = (use) => {
  if (use.result.isError) return list(use);
  const route: string[] = [];
  const names = shownLines(use.result.output).map((line) => {
    const [, indent, name] = /^( *)- (.+)$/.exec(line) ?? [];
    if (indent === undefined || name === undefined) return line.replace(/^\[DIR\] | \(\d+ bytes\)$/g, '');
    route.splice(indent.length / 2, Infinity, name);
    return route.join('/');
  });
  const place = moveTo(use.place, field(use.input, 'path', 'dir_path') ?? '.');
  return { seen: readNames(names, place), purpose: 'search' };
};
