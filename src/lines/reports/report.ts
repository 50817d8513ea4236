/** One entry of a report. A file may have several. */
export interface ReportedFile {
  /** As the report has it. */
  readonly path: string;
  /** Each line's number, and whether it ran. It is read on demand, since most files of a report are not wanted. */
  lines(): [line: number, ran: boolean][];
}

export interface CoverageReport {
  readonly format: 'LCOV' | 'Cobertura' | 'JaCoCo';
  /** Folders that the report says its paths start from. */
  readonly bases: readonly string[];
  readonly files: readonly ReportedFile[];
}
