import type { Readable } from 'node:stream';

/** Calls back with each JSON message of a stream in which a NUL ends a message, as on Chrome's debugging pipe. */
function readMessages<Message>(stream: Readable, onMessage: (message: Message) => void): void {
  let partial = '';
  stream.setEncoding('utf8').on('data', (chunk: string) => {
    const [first, ...others] = chunk.split('\0');
    partial += first;
    for (const next of others) {
      const whole = partial;
      partial = next;
      let message: Message;
      try {
        message = JSON.parse(whole);
      } catch (error) {
        return void stream.destroy(error as Error);
      }
      onMessage(message);
    }
  });
}

function frame(message: object): string {
  return `${JSON.stringify(message)}\0`;
}

export = { readMessages, frame };
