import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { CheckResult, DoctorContext } from 'praisonai-browser/plugin';
import { type Found, modelOf } from './model.js';

const TIMEOUT_MS = 90_000;
const FORM =
  '<!doctype html><title>Check</title><form><label>Name <input name=name></label><button>Send</button></form>';

/** Passes only if the form's own server got the name. */
export async function checkFlow(
  { home, caller, host }: DoctorContext,
  goal: string,
  model?: Found['model'],
): Promise<CheckResult> {
  let received: string | null = null;
  const site = createServer(({ url = '' }, response) => {
    received ??= new URLSearchParams(url.split('?')[1]).get('name');
    response.writeHead(200, { 'content-type': 'text/html' }).end(received ? '<p>Thank you. It was sent.' : FORM);
  });
  await once(site.listen(0, '127.0.0.1'), 'listening');
  try {
    const url = `http://127.0.0.1:${(site.address() as AddressInfo).port}/`;
    const browser = {
      engine: 'cdp',
      home,
      temporary: true,
      headless: true,
      options: {},
      env: caller.env,
    };
    const tab = await host.openTab(browser, { scope: 'own' });
    const limits = { maxSteps: 5, timeoutMs: TIMEOUT_MS };
    const session = { goal, tab, model, startUrl: url, engine: browser.engine, record: false, ...limits };
    const { error, usage } = await host.runGoal(session).finally(() => tab.close());
    const who = model?.name ?? 'Literal steps';
    if (!error && received === 'Ada')
      return { status: 'pass', message: `${who} filled in and sent a form`, details: { ...usage } };
    const fix = `Look further with: praisonai browser doctor ${model ? 'agent' : 'chrome'}`;
    return {
      status: 'fail',
      message: `${who} did not send the form. ${error?.error ?? 'The site never got the name.'}\n${fix}`,
    };
  } finally {
    site.closeAllConnections();
    site.close();
  }
}

export async function checkModelFlow(context: DoctorContext): Promise<CheckResult> {
  if (context.flags['skip-llm']) return { status: 'skip', message: 'The model was left out (--skip-llm)' };
  return checkFlow(context, 'Put the name Ada into the form and send it.', (await modelOf(context)).model);
}
