import type * as vscode from 'vscode';
import { fractionLabel, marksOf, type TestResult, type Verdict } from '../../model/score';
import { testPath } from '../../reports/test-id';
import { iconless } from '../text';
import type { Locate } from './test-message';

const GROUPS = [
  ['failToPass', 'Fail to pass'],
  ['passToPass', 'Pass to pass'],
] as const;

interface Branch {
  readonly tests: TestResult[];
  readonly children: Map<string, Branch>;
}

/** Replaces the controller's items with group, file, class and test. Returns each result's item. */
export function plantTests(
  controller: vscode.TestController,
  verdict: Verdict,
  locate: Locate,
): Map<TestResult, vscode.TestItem> {
  const items = new Map<TestResult, vscode.TestItem>();

  const toItem = (name: string, branch: Branch, depth: number): vscode.TestItem => {
    const place = branch.tests[0]?.location;
    const location = place && locate(place);
    const item = controller.createTestItem(name.replaceAll('\0', ''), iconless(name), location?.uri);
    // Only a test has a line of its own; the cases of a parametrized one share it.
    const isOneDefinition = branch.tests.every((test) => test.location?.line === place?.line);
    const isParametrized = [...branch.children.keys()].every((child) => child.startsWith('['));
    if (isOneDefinition && isParametrized) item.range = location?.range;
    for (const test of branch.tests)
      if (testPath(test.id, test.location).length === depth) items.set(test, item);
    item.children.replace([...branch.children].map(([child, twig]) => toItem(child, twig, depth + 1)));
    return item;
  };

  const groups = GROUPS.flatMap(([group, label], index) => {
    const members = verdict.tests.filter((test) => test.group === group);
    if (members.length === 0) return [];
    const item = controller.createTestItem(group, label);
    item.sortText = String(index);
    item.description = [fractionLabel(verdict[group]), ...marksOf(verdict)].join(' · ');
    item.children.replace([...grow(members).children].map(([name, branch]) => toItem(name, branch, 1)));
    return [item];
  });
  controller.items.replace(groups);
  return items;
}

function grow(tests: readonly TestResult[]): Branch {
  const root: Branch = { tests: [], children: new Map() };
  for (const test of tests) {
    let branch = root;
    for (const name of testPath(test.id, test.location)) {
      const child: Branch = branch.children.get(name) ?? { tests: [], children: new Map() };
      branch.children.set(name, child);
      child.tests.push(test);
      branch = child;
    }
  }
  return root;
}
