import type { Log } from '../model/score';
import { readCargo } from './formats/cargo';
import { readCompileErrors } from './formats/compilers';
import { readCtrf, readPytestJson } from './formats/json';
import { readJunitXml } from './formats/junit-xml';
import { readPytestConsole } from './formats/pytest-console';
import { readPythonCrash } from './formats/python-crash';
import { readUnittest } from './formats/unittest';
import type { Report } from './report';
import { plainLines } from './text';

/** Those that list tests most reliably come first. */
export const FORMATS = [
  'ctrf',
  'junit',
  'pytestJson',
  'pytest',
  'unittest',
  'cargo',
  'crash',
  'compiler',
] as const;

export type Reports = Partial<Record<(typeof FORMATS)[number], Report>>;

/** Goes by content, since names mislead: one benchmark keeps cargo's console output in `.json` files. */
export function readLog({ text }: Log): Reports {
  return readDocument(text.trimStart()) ?? readConsole(plainLines(text));
}

function readDocument(text: string): Reports | undefined {
  try {
    if (/^<(?:\?xml|testsuite)/.test(text)) return { junit: readJunitXml(text) };
    if (!text.startsWith('{')) return undefined;
    const json: unknown = JSON.parse(text);
    return { ctrf: readCtrf(json), pytestJson: readPytestJson(json) };
  } catch {
    // It was cut short, or it is console output that only begins like a document.
    return undefined;
  }
}

/** One script may run several runners into the same log. */
function readConsole(lines: readonly string[]): Reports {
  const reports = {
    pytest: readPytestConsole(lines),
    unittest: readUnittest(lines),
    cargo: readCargo(lines),
    compiler: readCompileErrors(lines),
  };
  const isSilent = Object.values(reports).every(
    ({ cases, breakages }) => cases.length + breakages.length === 0,
  );
  return isSilent ? { crash: readPythonCrash(lines) } : reports;
}
