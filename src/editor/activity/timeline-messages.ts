// All text here is untrusted. Steps count from 1.
import type { Phase } from '../../model/activity';

export interface TimelineRow {
  readonly phase: Phase;
  readonly isRepair: boolean;
  /** What it did, in a line. */
  readonly text: string;
  /** Such as `passed` or `Git history`. */
  readonly tags: readonly TimelineTag[];
}

export interface TimelineTag {
  readonly text: string;
  readonly tone: 'good' | 'bad' | 'doubt';
}

export interface TimelineSteps {
  readonly type: 'steps';
  /** How many of the rows that the page has still hold. `rows` follow them. */
  readonly kept: number;
  readonly rows: readonly TimelineRow[];
  /** Who took the steps, or why there are none. */
  readonly caption: string;
  readonly shares: readonly { readonly phase: Phase; readonly share: number }[];
}

/** The first time that one of gold's files was seen, read or edited. */
export interface GoldMark {
  readonly step: number;
  readonly kind: 'seen' | 'read' | 'edited';
  readonly path: string;
  /** The attempt left the file alone, and has not resolved. */
  readonly isMissed: boolean;
}

/** The steps at which a share changes, each with its new value. */
export type Rises = readonly (readonly [step: number, share: number])[];

export interface TimelineGold {
  readonly type: 'gold';
  /** `none` is for a task that has no gold. */
  readonly state: 'hidden' | 'shown' | 'none';
  readonly marks: readonly GoldMark[];
  readonly recall: readonly { readonly unit: 'files' | 'functions'; readonly rises: Rises }[];
}

export interface StepDetail {
  readonly type: 'detail';
  readonly step: number;
  readonly facts: string;
  readonly message: string;
  readonly command: string;
  /** What its edits did, as `-` and `+` lines, where the log tells. */
  readonly change: string;
  readonly output: string;
  /** Some of these texts is left out. */
  readonly isCut: boolean;
  readonly notes: readonly string[];
  readonly places: readonly { readonly verb: string; readonly label: string; readonly canOpen: boolean }[];
  readonly morePlaces: number;
}

/** Selecting step 0 selects none. */
export type TimelineUpdate =
  TimelineSteps | TimelineGold | StepDetail | { readonly type: 'select'; readonly step: number };

export type TimelineMessage =
  | { readonly type: 'ready' }
  | { readonly type: 'run'; readonly command: 'importTrajectory' | 'revealGold' }
  /** Asks for the step's detail, and opens its file beside the timeline. */
  | { readonly type: 'select'; readonly step: number }
  /** Goes to the step's file, or to one of the `places` of its detail. */
  | { readonly type: 'enter'; readonly step: number; readonly place?: number }
  | { readonly type: 'whole'; readonly step: number };
