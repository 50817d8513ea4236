import { BenchError } from '../../model/errors';
import type { Job } from '../../model/job';

type Variables = Readonly<Record<string, string>>;

/** Harbor expands only a value that is one whole `${NAME}` or `${NAME:-default}`. */
const TEMPLATE = /^\$\{([^}:]+)(?::-(.*))?\}$/;

/** Values from the host may be secrets, so a task holds only the template, and listing it needs none of them. */
export function splitVariables(variables: Variables): { literal: Variables; templates: Variables } {
  const entries = Object.entries(variables);
  return {
    literal: Object.fromEntries(entries.filter(([, value]) => !TEMPLATE.test(value))),
    templates: Object.fromEntries(entries.filter(([, value]) => TEMPLATE.test(value))),
  };
}

/** Fills templates from the host's environment, and says which of its values the task was given. */
export function expandVariables(variables: Variables, job: Job, host = process.env): Variables {
  const given = new Set<string>();
  const expand = (value: string): string => {
    const [, name, fallback] = TEMPLATE.exec(value) ?? [];
    if (name === undefined) return value;
    if (host[name] !== undefined) given.add(name);
    const expanded = host[name] ?? fallback;
    if (expanded !== undefined) return expanded;
    throw new BenchError('missing-variable', `The task needs the environment variable ${name}.`, {
      remedy: `Set ${name} in the shell that starts the command or the editor.`,
    });
  };
  const expanded = Object.fromEntries(Object.entries(variables).map(([key, value]) => [key, expand(value)]));
  if (given.size > 0) {
    const message = `The task's container was given ${[...given].join(', ')} from your environment, as it asks.`;
    job.warn({ code: 'host-variables', message });
  }
  return expanded;
}
