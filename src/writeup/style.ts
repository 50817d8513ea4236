/** The page's whole style sheet. It follows the reader's colour scheme. */
export const STYLE = `
:root {
  color-scheme: light dark;
  --page: #fff; --text: #1d232b; --faint: #5b6572; --rule: #dce1e7; --well: #f5f7f9; --accent: #1c62c9;
  --good: #17753a; --bad: #c0262f; --warn: #8a5a00; --added: #e2f6e7; --removed: #fde8e8; --band: #aebfd6;
}
@media screen and (prefers-color-scheme: dark) {
  :root {
    --page: #14171c; --text: #e2e6ec; --faint: #9aa4b1; --rule: #303741; --well: #1c2027; --accent: #74b0ff;
    --good: #62cf87; --bad: #ff8b8b; --warn: #e5b454; --added: #17311f; --removed: #3c1d20; --band: #4b5d78;
  }
}
* { box-sizing: border-box; }
body {
  max-width: 60rem; margin: 0 auto; padding: 2rem 1.25rem 4rem; background: var(--page); color: var(--text);
  font: 15px/1.55 system-ui, sans-serif; overflow-wrap: break-word;
}
h1 { margin: 0; font-size: 1.5rem; }
h2 { margin: 2.25rem 0 0.6rem; font-size: 1.15rem; }
p, ul { margin: 0.6rem 0; }
header p { margin-top: 0.2rem; }
code { font: 0.87em/1.5 ui-monospace, Menlo, Consolas, monospace; }
p code, li code { padding: 0.1em 0.3em; border-radius: 4px; background: color-mix(in srgb, var(--text) 9%, transparent); }
.faint { color: var(--faint); }
.good { --tone: var(--good); }
.bad { --tone: var(--bad); }
.warn { --tone: var(--warn); }
.neutral { --tone: var(--faint); }
.answer { margin: 1.25rem 0; padding: 1rem 1.25rem 0.6rem; border-left: 4px solid var(--tone); border-radius: 6px; background: var(--well); }
.answer h2 { margin: 0; color: var(--tone); font-size: 1.3rem; }
nav { display: flex; flex-wrap: wrap; gap: 0.2rem 1.1rem; font-size: 0.9rem; }
a { color: var(--accent); text-decoration: none; }
a:hover { text-decoration: underline; }
.tag { padding: 0.05em 0.55em; border: 1px solid; border-radius: 1em; color: var(--tone); font-size: 0.8rem; font-weight: 600; white-space: nowrap; }
.table { overflow-x: auto; }
table { width: 100%; border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { padding: 0.35rem 1rem 0.35rem 0; border-bottom: 1px solid var(--rule); text-align: left; vertical-align: baseline; }
th { color: var(--faint); font-size: 0.82rem; font-weight: 600; }
td code { overflow-wrap: anywhere; }
.meter { position: relative; display: inline-block; width: 8rem; height: 0.5rem; margin-right: 0.7rem; border-radius: 4px; background: var(--rule); print-color-adjust: exact; }
.meter i { position: absolute; height: 100%; border-radius: 4px; }
.fill { background: var(--accent); }
.band { background: var(--band); }
.meter .point { top: -0.2rem; width: 4px; height: 0.9rem; margin-left: -2px; background: var(--accent); }
details { margin: 0.6rem 0; border: 1px solid var(--rule); border-radius: 6px; }
summary { padding: 0.5rem 0.8rem; cursor: pointer; }
details > :not(summary) { margin: 0 0.8rem 0.7rem; }
details > ul { padding-left: 1.2rem; }
pre { margin: 0.6rem 0; padding: 0.6rem 0.75rem; border-radius: 6px; background: var(--well); white-space: pre-wrap; overflow-wrap: anywhere; tab-size: 4; }
.line { display: block; margin: 0 -0.75rem; padding: 0 0.75rem; }
.added { background: var(--added); }
.removed { background: var(--removed); }
blockquote { padding-left: 0.8rem; border-left: 3px solid var(--accent); white-space: pre-wrap; }
@media print { nav { display: none; } }
`;
