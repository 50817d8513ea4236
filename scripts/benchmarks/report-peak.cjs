// Loaded into a measured process, to tell its peak resident memory in kilobytes.
process.on('exit', () => require('node:fs').writeSync(3, String(process.resourceUsage().maxRSS)));
