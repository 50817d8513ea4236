/** What the task page shows. All of its text is untrusted. */
export interface PageState {
  readonly title: string;
  readonly facts: readonly string[];
  /** Markdown. */
  readonly statement: string;
  /** The statement is an issue's title and text. */
  readonly isIssue: boolean;
  readonly isScoring: boolean;
  /** Why the task cannot be scored, if it cannot. */
  readonly unscorable?: string;
  /** For a patch that did not apply as given. */
  readonly patch?: {
    readonly label: string;
    readonly notes: readonly string[];
    readonly canRepair: boolean;
    readonly misfits: readonly PageMisfit[];
  };
  readonly verdict?: {
    readonly label: string;
    readonly counts: string;
    readonly resolved: boolean;
    readonly isStale: boolean;
    readonly hasFailures: boolean;
    readonly notes: string;
    readonly marks: readonly string[];
    readonly warnings: readonly {
      message: string;
      isCause: boolean;
      location?: { path: string; line: number };
    }[];
    readonly checks: readonly PageCheck[];
  };
  /** Undefined while gold is hidden. */
  readonly coverage?: {
    readonly note: string;
    readonly canCompare: boolean;
    readonly meters: readonly { label: string; done: number; total: number; detail: string }[];
    readonly misses: readonly { label: string; status: string; path?: string }[];
  };
}

export interface PageMisfit {
  readonly label: string;
  readonly reason: string;
  readonly line?: number;
  /** Each line, and whether the other side lacks it. */
  readonly expected: readonly { text: string; differs: boolean }[];
  readonly actual: PageMisfit['expected'];
}

export interface PageCheck {
  readonly command: PageCommand;
  readonly label: string;
  readonly isRunning: boolean;
  readonly result?: { readonly environment: string; readonly message: string };
}

export type PageCommand =
  | 'score'
  | 'showFailure'
  | 'revealGold'
  | 'compareAll'
  | 'openTerminal'
  | 'repairPatch'
  | 'checkWithGold'
  | 'checkWithNoPatch';

export type PageMessage =
  | { readonly type: 'ready' }
  | { readonly type: 'run'; readonly command: PageCommand }
  | { readonly type: 'misfit'; readonly index: number }
  | { readonly type: 'locate'; readonly path: string; readonly line: number }
  | { readonly type: 'open'; readonly path: string };
