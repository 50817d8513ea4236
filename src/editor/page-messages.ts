/** What the task page shows. All of its text is untrusted. */
export interface PageState {
  readonly title: string;
  readonly facts: readonly string[];
  /** Markdown. */
  readonly statement: string;
  readonly isScoring: boolean;
  readonly verdict?: {
    readonly label: string;
    readonly counts: string;
    readonly resolved: boolean;
    readonly isStale: boolean;
    readonly hasFailures: boolean;
    readonly notes: string;
    readonly warnings: readonly string[];
  };
  /** Undefined while gold is hidden. */
  readonly coverage?: {
    readonly note: string;
    readonly canCompare: boolean;
    readonly meters: readonly { label: string; done: number; total: number; detail: string }[];
    readonly misses: readonly { label: string; status: string; path?: string }[];
  };
}

export type PageCommand = 'score' | 'showFailure' | 'revealGold' | 'compareAll' | 'openTerminal';

export type PageMessage =
  | { readonly type: 'ready' }
  | { readonly type: 'run'; readonly command: PageCommand }
  | { readonly type: 'open'; readonly path: string };
