import { spawn } from 'node:child_process';
import { once } from 'node:events';

/** A display for browsers with a window. Without Xvfb, it skips the test. */
export async function startScreen(test) {
  const screen = spawn('Xvfb', ['-displayfd', '1', '-nolisten', 'tcp'], { stdio: ['ignore', 'pipe', 'ignore'] });
  await once(screen, 'spawn').catch(() => test.skip());
  const [number] = await once(screen.stdout, 'data');
  return {
    env: { DISPLAY: `:${Number(number)}`, WAYLAND_DISPLAY: '', BROWSER_HEADLESS: '' },
    [Symbol.dispose]: () => screen.kill(),
  };
}
