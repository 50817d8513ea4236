import { isTrace } from '../stages';
import { matchLine } from '../text';

/** As pip, setuptools, make, Maven, Gradle, cargo and apt put it. Those that say most come first. */
const BUILD_FAILURES = [
  /^ *ERROR: (No matching distribution found for .+|Could not install packages .+)/,
  /^ *× (.+ did not run successfully|Failed to .+)/,
  /^ *ERROR: (Failed building .+|Could not build wheels .+|Command errored out with exit status \d+)/,
  /^ *error: (command .+ failed.*|could not compile .+|failed to run custom build command .+)/,
  /^(g?make(?:\[\d+\])?: \*\*\* .+)/,
  /^\[ERROR\] (Failed to execute goal (?!\S*(?:surefire|failsafe)).+)/,
  /^(Execution failed for task '(?![^']*[tT]est').+)/,
  /^E: (Unable to locate package .+|Failed to fetch .+)/,
];
const ANY_BUILD_FAILURE = new RegExp(BUILD_FAILURES.map(({ source }) => source).join('|'));
/** What pip quotes from the build that it started ends with that build's own error. */
const QUOTED_END = /^ +\[end of output\]$/;
const COMPLAINT = /\berror\b|not found|No such file|No module named|Permission denied/i;

/** Why a step that builds or installs failed, if one did. */
export function failedBuild(lines: readonly string[]): string | undefined {
  const suspects = lines.filter((line) => matchLine(ANY_BUILD_FAILURE, line));
  const pattern = BUILD_FAILURES.find((each) => suspects.some((line) => each.test(line)));
  if (!pattern) return undefined;
  const quoted = lines[lines.findIndex((line) => matchLine(QUOTED_END, line)) - 1]?.trim();
  if (quoted && /^[\w.]*(?:error|exception): /i.test(quoted)) return quoted;
  return suspects.map((line) => pattern.exec(line)?.[1]).find(Boolean);
}

/** For output in which nothing else can be made out. */
export function lastComplaint(lines: readonly string[]): string | undefined {
  return lines.findLast((line) => !isTrace(line) && matchLine(COMPLAINT, line))?.trim();
}
