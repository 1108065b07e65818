import { describeKills, PHASES } from './kills.js';

const [, THINKING, ACTING] = PHASES;

// kills.slow.js has the remaining combinations.
describeKills('cdp', { renderer: PHASES, CLI: PHASES, browser: PHASES, daemon: PHASES });
describeKills('extension', { bridge: PHASES, renderer: [THINKING], browser: [ACTING] });
describeKills('playwright', { renderer: [THINKING], browser: [ACTING] });
