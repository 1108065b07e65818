import { describeKills, PHASES } from './kills.js';

const [STARTING, THINKING, ACTING, BETWEEN] = PHASES;

// Each process is killed in each phase. The phases that are not named here are @slow.
describeKills('cdp', { renderer: [THINKING, ACTING], CLI: [STARTING, ACTING], browser: [ACTING], daemon: [BETWEEN] });
describeKills('extension', {
  bridge: [THINKING, ACTING],
  renderer: [THINKING],
  CLI: [],
  browser: [ACTING],
  daemon: [],
});
describeKills('playwright', { renderer: [], CLI: [], browser: [ACTING], daemon: [] });
