import { isRow, parseJson } from '../../model/json';
import type { TaskFolder } from '../harbor/folder';

const SPEC = 'tests/private/spec.json';

/** By the id of a fail-to-pass test, the headings of the proposal that it checks. Most tests have none. */
export async function readSections(folder: TaskFolder): Promise<Map<string, string[]>> {
  const text = await folder.text(SPEC);
  const spec = text === undefined ? {} : parseJson(text);
  if (!isRow(spec)) throw folder.malformed(`${SPEC} is not a JSON object`);

  const sections = new Map<string, string[]>();
  for (const suite of [spec, spec.augmented]) {
    const triaged = field(field(suite, 'triage'), 'fail_to_pass');
    for (const [id, notes] of Object.entries(isRow(triaged) ? triaged : {})) {
      const names = [field(notes, 'requirement_sections')]
        .flat()
        .flatMap((name) => (typeof name === 'string' && name.trim()) || []);
      if (names.length > 0) sections.set(id, [...new Set([...(sections.get(id) ?? []), ...names])]);
    }
  }
  return sections;
}

function field(value: unknown, name: string): unknown {
  return isRow(value) ? value[name] : undefined;
}
