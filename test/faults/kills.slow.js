import { describeKills, PHASES } from './kills.js';

const [STARTING, THINKING, ACTING, BETWEEN] = PHASES;
const remaining = {
  renderer: [STARTING, ACTING, BETWEEN],
  CLI: PHASES,
  browser: [STARTING, THINKING, BETWEEN],
  daemon: PHASES,
};

describeKills('extension', remaining);
describeKills('playwright', remaining);
