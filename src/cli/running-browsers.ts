import type { RunningBrowser } from '../daemon/ipc/protocol.js';

export function describeBrowser({ version, profile, engine, headless, owned, pid, port }: RunningBrowser): string {
  const facts = [
    owned ? `profile ${profile}` : 'started elsewhere',
    `engine ${engine}`,
    headless && 'headless',
    port && `debug port ${port}`,
    pid && `process ${pid}`,
  ];
  return `${version} (${facts.filter(Boolean).join(', ')})`;
}

export function describeClosed(closed: RunningBrowser[]): string {
  const lines = closed.map((browser) => `${browser.owned ? 'Closed' : 'Let go of'} ${describeBrowser(browser)}`);
  return lines.join('\n') || 'No browser was running.';
}
