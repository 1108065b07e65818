import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';

function textOfMessage({ content }) {
  return Array.isArray(content) ? content.map((part) => part.text ?? '').join('\n') : (content ?? '');
}

/** All that a request shows the model. */
export function shownIn(request) {
  return request.messages.map(textOfMessage).join('\n');
}

/** What a request shows since the model's last reply. */
export function newIn({ messages }) {
  return shownIn({ messages: messages.slice(messages.findLastIndex(({ role }) => role === 'assistant') + 1) });
}

/** The latest ref that a request shows for the element with this name. */
export function refIn(request, name) {
  const shown = [...shownIn(request).matchAll(/\[(e\d+) [\w-]+ ("(?:[^"\\]|\\.)*")/g)];
  const ref = shown.findLast((match) => match[2] === JSON.stringify(name))?.[1];
  if (!ref) throw new Error(`The request shows no element named "${name}":\n${shownIn(request)}`);
  return ref;
}

export function done(answer, success = true) {
  return [['done', { success, answer }]];
}

function toMessage(reply, number) {
  if (typeof reply === 'string') return { role: 'assistant', content: reply };
  const { text = null, calls } = Array.isArray(reply) ? { calls: reply } : reply;
  const toCall = ([name, args = {}], index) => ({
    id: `call-${number}-${index}`,
    type: 'function',
    function: { name, arguments: typeof args === 'string' ? args : JSON.stringify(args) },
  });
  return { role: 'assistant', content: text, tool_calls: calls.map(toCall) };
}

/**
 * A Chat Completions endpoint on loopback that follows a script: one reply per request, the last one repeating.
 * A reply is a list of `[tool, arguments]`, `{text, calls}`, plain text, `{status, body, headers}` for a raw
 * response, or a function `(request, response)` that gives one of those. If it gives nothing, nothing is sent.
 */
export async function startModel(...replies) {
  const requests = [];
  const headers = [];
  let script = replies;
  const server = createServer(async (incoming, response) => {
    const send = ({ status, body, headers: extra }) => {
      response.writeHead(status, { 'content-type': 'application/json', ...extra });
      response.end(typeof body === 'string' ? body : JSON.stringify(body));
    };
    if (incoming.url.endsWith('/models')) return send({ status: 200, body: { data: [] } });
    if (!incoming.url.endsWith('/chat/completions')) return send({ status: 404, body: 'Not found' });
    const request = await json(incoming);
    headers.push(incoming.headers);
    const number = requests.push(request);
    try {
      const entry = script[Math.min(number, script.length) - 1];
      const reply = typeof entry === 'function' ? await entry(request, response) : entry;
      if (reply === undefined) return;
      if (reply.status) return send(reply);
      const choices = [{ index: 0, finish_reason: 'stop', message: toMessage(reply, number) }];
      send({ status: 200, body: { choices, usage: { prompt_tokens: 100, completion_tokens: 10 } } });
    } catch (error) {
      // 418 is neither retried nor taken for a refused parameter, so the script's own error reaches the test.
      send({ status: 418, body: { error: { message: error.message } } });
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    /** The bodies and the headers that it received. */
    requests,
    headers,
    env: { OPENAI_BASE_URL: `http://127.0.0.1:${server.address().port}/v1`, OPENAI_API_KEY: 'test-key' },
    /** Forgets the requests so far, and follows a new script. */
    script(...next) {
      script = next;
      requests.length = 0;
      headers.length = 0;
    },
    stop() {
      server.closeAllConnections();
      server.close();
    },
  };
}
