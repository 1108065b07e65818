// Preloaded into a command, so that it leaves its peak memory in a file.
const { writeFileSync } = require('node:fs');

process.on('exit', () => writeFileSync('peak-kb', String(process.resourceUsage().maxRSS)));
