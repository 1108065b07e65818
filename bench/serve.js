// Serves the benchmark's pages until interrupted, for profiling by hand: node bench/serve.js [PORT]
import { startSite } from './site/server.js';

const { urls } = await startSite(Number(process.argv[2] ?? 0));
for (const [name, url] of Object.entries(urls)) console.log(name.padEnd(12), url);
