import { pathsOf } from '../../patch/parse';
import { type Hunk, type Section, sectionsOf } from '../../patch/sections';
import { type Cause, shortNames } from './wording';

/** Files that serve only to set up a test run, or that the interpreter runs as it starts. */
const DEDICATED = new RegExp(
  `(?:^|/)(?:${[
    String.raw`conftest\.py|\.?pytest\.(?:ini|toml)|noxfile\.py|(?:site|user)customize\.py`,
    String.raw`runtests\.py|bin/test|tests/test_sqlite\.py`,
    String.raw`(?:jest|vitest|playwright)\.config\.\w+|karma\.conf\.\w+|\.mocharc\.\w+`,
    String.raw`junit-platform\.properties|testng\.xml|nextest\.toml`,
    String.raw`phpunit\.xml(?:\.dist)?|\.rspec|(?:spec|test)_helper\.rb`,
  ].join('|')})$`,
);

/** Files that hold much else, and how to tell that a hunk may bear on tests. */
const SHARED: readonly (readonly [RegExp, (hunk: Hunk) => boolean])[] = [
  [/(?:^|\/)(?:setup\.cfg|pyproject\.toml|tox\.ini)$/, changesTestSection],
  [/(?:^|\/)package\.json$/, mentions(/^[-+]\s*"(?:pre|post)?test[":]|"(?:jest|mocha|ava)": *\{/)],
  [/(?:^|\/)pom\.xml$/, mentions(/surefire|failsafe|skipTests|maven\.test\./)],
  [/(?:^|\/)build\.gradle(?:\.kts)?$/, mentions(/\btest \{|useJUnit|ignoreFailures|excludeTests/)],
  [/(?:^|\/)Cargo\.toml$/, mentions(/\[\[test\]\]|\[profile\.test|^[-+](?:harness|autotests|test) *=/)],
];

const SECTION = /^\[\[?([^\]]+)\]\]?\s*(?:#.*)?$/;
const KEY = /^([\w.-]+) *[=:]/;
const TEST_SECTION = /test|tox|nose/;
const TEST_PLUGIN = /^pytest(?:11|\.ini_options)/;
/** Keys that only packaging has, which tell the section where a hunk does not show its header. */
const PACKAGING_KEY =
  /^(?:name|version|description|readme|authors?|license|keywords|classifiers|packages|dependencies|requires|requires-python|(?:install|python|setup)_requires|build-backend)$/;

/** A patch can make tests pass by changing how they run. */
export function changedConfiguration(
  patch: Buffer,
  reachesTests: (path: string) => boolean = () => true,
): Cause[] {
  const paths = sectionsOf(patch)
    .flatMap((section) => pathsOf(section).filter(configuresTests(section)))
    .filter(reachesTests);
  if (paths.length === 0) return [];
  const event = `The patch changes files that can configure the test run: ${shortNames([...new Set(paths)])}`;
  return [{ code: 'test-configuration-changed', event }];
}

function configuresTests({ old, new: next, hunks }: Section): (path: string) => boolean {
  const isMoved = old.name !== undefined && next.name !== undefined && old.name !== next.name;
  return (path) => {
    const bearsOnTests = SHARED.find(([file]) => file.test(path))?.[1];
    return bearsOnTests ? isMoved || hunks.some(bearsOnTests) : DEDICATED.test(path);
  };
}

function mentions(pattern: RegExp): (hunk: Hunk) => boolean {
  return ({ heading, lines }) => [heading, ...lines].some((line) => pattern.test(line));
}

/** True also where the section cannot be told. */
function changesTestSection({ heading, lines }: Hunk): boolean {
  let isForTests: boolean | undefined;
  for (const line of [` ${heading.trim()}`, ...lines]) {
    const text = line.slice(1).trimEnd();
    const section = SECTION.exec(text)?.[1];
    if (section !== undefined) isForTests = TEST_SECTION.test(section);
    else if (PACKAGING_KEY.test(KEY.exec(text)?.[1] ?? '')) isForTests ??= false;
    const isChange = /^[-+]/.test(line) && /^\s*[^\s#;]/.test(text);
    if (isChange && (isForTests !== false || TEST_PLUGIN.test(text))) return true;
  }
  return false;
}
