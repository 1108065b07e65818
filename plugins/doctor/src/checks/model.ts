import { type CheckResult, type DoctorContext, hasCode, type PluginContext } from 'praisonai-browser/plugin';

const REQUEST_TIMEOUT_MS = 60_000;

export type Found = Awaited<ReturnType<PluginContext['findModel']>>;
type ModelRequest = Parameters<Found['model']['complete']>[0];
type ModelReply = Awaited<ReturnType<Found['model']['complete']>>;

export function modelOf({ flags, host }: DoctorContext): Promise<Found> {
  return host.findModel(flags.model as string | undefined);
}

async function ask(context: DoctorContext, text: string, tools?: ModelRequest['tools']): Promise<ModelReply> {
  const deadline = AbortSignal.timeout(REQUEST_TIMEOUT_MS);
  const signal = AbortSignal.any([context.caller.signal, deadline]);
  const { model, endpoint } = await modelOf(context);
  const messages: ModelRequest['messages'] = [
    { role: 'system', text: 'This is a connection test.' },
    { role: 'user', text },
  ];
  try {
    return await model.complete({ messages, tools, signal });
  } catch (error) {
    if (!deadline.aborted) throw error;
    throw new Error(`${endpoint.name} did not answer in time. Check ${endpoint.baseUrlVariable} and your network.`);
  }
}

export async function checkKey(context: DoctorContext): Promise<CheckResult> {
  try {
    const { name, provider, baseUrl, keyVariable, apiKey } = (await modelOf(context)).endpoint;
    const { origin } = new URL(baseUrl);
    const key = apiKey ? `the key in ${keyVariable}` : 'no key';
    const details = { model: name, provider, origin, key_variable: apiKey ? keyVariable : null };
    if (!context.flags.validate) return { status: 'pass', message: `Model ${name} at ${origin}, with ${key}`, details };
    await ask(context, 'Reply with the word OK.');
    return { status: 'pass', message: `Model ${name} at ${origin} answers, with ${key}`, details };
  } catch (error) {
    // A missing key is only a warning, except in `doctor api-keys`: much of the tool works without one.
    if (!hasCode(error, 'NO_MODEL') || context.flags.group === 'api-keys') throw error;
    return { status: 'warn', message: `${error.message}\nPage commands and literal steps need none.` };
  }
}

export async function checkToolCall(context: DoctorContext): Promise<CheckResult> {
  const parameters = { type: 'object', properties: { target: { type: 'string' } }, required: ['target'] };
  const tools = [{ name: 'click', description: 'Click an element', parameters }];
  const { calls, text } = await ask(context, 'The page shows [e7 button "Next"]. Click it, by its ref.', tools);
  const { name } = (await modelOf(context)).endpoint;
  const said = calls.length > 0 ? calls.map((call) => `${call.name} ${call.arguments}`).join('; ') : text;
  if (/click[\s\S]*e7/.test(said) && (calls.length > 0 || said.includes('{'))) {
    return { status: 'pass', message: `${name} chose the right action` };
  }
  const fix = 'Choose a model that can call tools, with --model or PRAISONAI_BROWSER_MODEL.';
  return { status: 'fail', message: `${name} did not click the button. It said: ${said.slice(0, 200)}\n${fix}` };
}
