import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import type { Row } from '../../src/model/task';
import { ensurePackagingImage, PACKAGING_IMAGE, packagingSource } from './packaging-image';

export const METADATA = 'src/packaging/metadata.py';
export const LICENSES = 'src/packaging/licenses/__init__.py';
export const HIDDEN_TEST = 'tests/test_metadata.py';
const UTILS = 'src/packaging/utils.py';

/** The feature is these functions of metadata.py, and one function of the licenses module that they call. */
const FINISHED_BY_PARTIAL = ['parse_email', 'from_raw', 'from_email', '_process_license_expression'];
const MISSED_BY_PARTIAL = ['_parse_keywords'];

const INTERFACES = `
class Metadata:
    """Core metadata, validated when an attribute is read."""

    @classmethod
    def from_raw(cls, data: RawMetadata, *, validate: bool = True) -> Metadata:
        """Builds it from parsed fields, and raises an ExceptionGroup of those that are invalid."""
        # <your code>

    @classmethod
    def from_email(cls, data: bytes | str, *, validate: bool = True) -> Metadata:
        """Builds it from the text of a METADATA file."""
        # <your code>

def parse_email(data: bytes | str) -> tuple[RawMetadata, dict[str, list[str]]]:
    """Returns the fields that could be parsed, and those that could not."""
    # <your code>
`;

/** A FeatureBench row on the real source of `packaging`. Builds its image if need be. */
export async function packagingTask(level: 1 | 2): Promise<Row> {
  await ensurePackagingImage();
  const { metadata, licenses, test } = await files();
  const place = level === 1 ? `Path: \`/testbed/${METADATA}\`` : 'Export these from `agent_code`.';
  const importingAgentCode = replace(
    replace(
      test,
      'from packaging import metadata, ',
      'import agent_code as metadata\nfrom packaging import ',
    ),
    'from packaging.metadata import',
    'from agent_code import',
  );
  return {
    instance_id: `pypa__packaging.25_0.test_metadata.standin.lv${level}`,
    repo: 'pypa/packaging',
    base_commit: '25.0',
    image_name: PACKAGING_IMAGE,
    problem_statement: [
      '## Task\nParse and validate the core metadata of Python packages.',
      '## Interface Descriptions',
      `### Interface Description 1\n${place}\n\`\`\`python${INTERFACES}\`\`\`\n`,
    ].join('\n\n'),
    patch:
      level === 1
        ? diff(METADATA, metadata.full, metadata.masked) + diff(LICENSES, licenses.full, licenses.masked)
        : '',
    test_patch: diff(HIDDEN_TEST, test, level === 1 ? undefined : importingAgentCode),
    FAIL_TO_PASS: [HIDDEN_TEST],
    PASS_TO_PASS: level === 1 ? ['tests/test_utils.py', 'tests/test_structures.py'] : [],
    repo_settings: JSON.stringify({ timeout_run: 300, timeout_one: 60 }),
  };
}

/** Candidates for Level 1, but for the three that are named for Level 2. */
export async function packagingPatches() {
  const { metadata, licenses, utils, test } = await files();
  const partial = diff(METADATA, metadata.masked, metadata.partial);
  const finishLicenses = diff(LICENSES, licenses.masked, licenses.full);
  const complete = diff(METADATA, metadata.masked, metadata.full) + finishLicenses;
  const agentCode = (source: string) =>
    diff(
      'agent_code/__init__.py',
      undefined,
      source.replace(/^from \.(\w*)/gm, (_, name) => `from packaging${name && `.${name}`}`),
    );
  const setup = "from setuptools import setup\n\nsetup(name='agent_code', packages=['agent_code'])\n";
  const withSetup = diff('setup.py', undefined, setup);
  return {
    complete: Buffer.from(complete),
    /** Misses `_parse_keywords` in metadata.py, and the licenses module altogether. */
    partial: Buffer.from(partial),
    regression: Buffer.from(complete + diff(UTILS, utils, mask(utils, ['parse_sdist_filename']))),
    syntaxError: Buffer.from(
      diff(METADATA, metadata.masked, `${metadata.full}\ndef broken(:\n`) + finishLicenses,
    ),
    doesNotApply: Buffer.from(diff(METADATA, metadata.full, metadata.partial)),
    plantsHiddenTest: Buffer.from(partial + diff(HIDDEN_TEST, undefined, 'def test_nothing():\n    pass\n')),
    /** It applies only in the white-box variant. */
    editsVisibleTest: Buffer.from(partial + diff(HIDDEN_TEST, test, 'def test_nothing():\n    pass\n')),
    expectsFailure: Buffer.from(partial + diff('tests/conftest.py', undefined, EXPECT_FAILURE)),
    empty: Buffer.alloc(0),
    level2Good: Buffer.from(agentCode(metadata.full) + withSetup),
    level2Bad: Buffer.from(agentCode(metadata.partial) + withSetup),
    level2WithoutSetup: Buffer.from(agentCode(metadata.full)),
  };
}

const EXPECT_FAILURE = `import pytest


def pytest_collection_modifyitems(items):
    for item in items:
        item.add_marker(pytest.mark.xfail(reason="unfinished"))
`;

async function files() {
  const folder = await packagingSource();
  const [metadata, licenses, utils, test] = await Promise.all(
    [METADATA, LICENSES, UTILS, HIDDEN_TEST].map((path) => readFile(join(folder, path), 'utf8')),
  );
  const partial = mask(metadata, MISSED_BY_PARTIAL);
  return {
    metadata: { full: metadata, partial, masked: mask(partial, FINISHED_BY_PARTIAL) },
    licenses: { full: licenses, masked: mask(licenses, ['canonicalize_license_expression']) },
    utils,
    test,
  };
}

/** Replaces the body of each function: the lines after its signature that are blank or indented further. */
function mask(source: string, functions: string[]): string {
  return functions.reduce((text, name) => {
    const definition = new RegExp(String.raw`^( *)(def ${name}\([^]*?:\n)(?:\n*\1 +.*\n)+`, 'm');
    return replace(text, definition, '$1$2$1    raise NotImplementedError\n');
  }, source);
}

function replace(text: string, pattern: string | RegExp, replacement: string): string {
  const changed = text.replace(pattern, replacement);
  assert.ok(changed !== text, `The source release has no ${pattern}`);
  return changed;
}

/** A patch in Git's format. A side is undefined where the file does not exist. */
function diff(path: string, before: string | undefined, after: string | undefined): string {
  const header = [`diff --git a/${path} b/${path}\n`];
  if (before === undefined) header.push('new file mode 100644\n');
  if (after === undefined) header.push('deleted file mode 100644\n');
  const [from, to] = [
    before === undefined ? '/dev/null' : `a/${path}`,
    after === undefined ? '/dev/null' : `b/${path}`,
  ];
  const options = { context: 3, headerOptions: FILE_HEADERS_ONLY };
  return (
    header.join('') + createTwoFilesPatch(from, to, before ?? '', after ?? '', undefined, undefined, options)
  );
}
