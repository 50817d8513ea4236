// Made-up Python repositories with a gold patch and an attempt. The same arguments give the same bytes.
import { join } from 'node:path';
import { run } from '../../test/rig/tools';
import { writeTree } from '../../test/support/folders';

export interface Reviewable {
  readonly repository: string;
  readonly gold: Buffer;
  readonly patch: Buffer;
  /** How many functions gold changes or adds, and how many of those the attempt leaves alone. */
  readonly functions: number;
  readonly missed: number;
}

type Versions = Record<'base' | 'gold' | 'attempt', string[]>;

const WORDS = ['order', 'price', 'total', 'index', 'shape', 'cache', 'limit', 'frame', 'token', 'batch'];

/** Gold adds and removes `lines` lines in all, over `files` files. Half of the functions stay as they are. */
export async function writeReviewable(repository: string, lines: number, files: number): Promise<Reviewable> {
  let seed = 1;
  const below = (limit: number) => (seed = (seed * 48271) % 2147483647) % limit;
  const word = () => WORDS[below(WORDS.length)];
  const statement = () =>
    [
      [`        ${word()} = self.${word()}_${below(99)}(${word()}, ${word()}=${below(999)})`],
      [`        if ${word()} is None:`, `            raise ValueError("no ${word()} for ${word()}")`],
      [
        `        for ${word()} in self.${word()}s:`,
        `            ${word()}.append(${word()} * ${below(99)})`,
        '',
      ],
    ][below(3)];
  const body = (length: number) => Array.from({ length }, statement);
  const method = (name: string, statements: string[][]) => [
    `    def ${name}(self, order, limit=None):`,
    '        """Return the total."""',
    ...statements.flat(),
    '        return total',
    '',
  ];

  const counts = { functions: 0, missed: 0 };
  function file(share: number): Versions {
    const text: Versions = { base: ['import os', ''], gold: ['import os', ''], attempt: ['import os', ''] };
    const add = (base: string[], gold = base, attempt = base) => {
      for (const [name, more] of Object.entries({ base, gold, attempt })) text[name].push(...more);
    };
    for (let number = 0, changed = 0; changed < share; number++) {
      if (number % 12 === 0) add(['', `class Part${number}:`]);
      const [name, old] = [`${word()}_${number}`, body(3 + below(10))];
      if (below(2) > 0) {
        add(method(name, old));
        continue;
      }
      const [isNew, at, written, answer] = [below(3) === 0, below(old.length), body(2 + below(6)), below(3)];
      const base = isNew ? [] : method(name, old);
      const edited = (statements: string[][]) => method(name, old.toSpliced(at, 1, ...statements));
      add(base, edited(written), [base, edited(written), edited(body(4))][answer]);
      changed += isNew ? edited(written).length : old[at].length + written.flat().length;
      counts.functions++;
      if (answer === 0) counts.missed++;
    }
    return text;
  }

  const texts = Array.from({ length: files }, () => file(lines / files));
  const git = (...args: string[]) => run('git', args, { cwd: repository });
  const write = (version: keyof Versions) =>
    writeTree(
      repository,
      Object.fromEntries(
        texts.map((text, number) => [join('shop', `part_${number}.py`), `${text[version].join('\n')}\n`]),
      ),
    );
  const diff = async (version: keyof Versions) => (write(version), Buffer.from(await git('diff')));
  write('base');
  await git('init', '-q');
  await git('add', '-A');
  const [gold, patch] = [await diff('gold'), await diff('attempt')];
  write('base');
  return { repository, gold, patch, ...counts };
}
