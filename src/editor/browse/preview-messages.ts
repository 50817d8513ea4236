/** What the preview shows. All of its text is untrusted. */
export interface PreviewState {
  readonly title: string;
  readonly facts: readonly string[];
  readonly image: string;
  readonly best?: { readonly label: string; readonly resolved: boolean };
  /** Why the task cannot be scored, and what would help. */
  readonly obstacle?: string;
  /** Markdown. */
  readonly statement: string;
  readonly isIssue: boolean;
}

export type PreviewMessage = 'ready' | 'open';
