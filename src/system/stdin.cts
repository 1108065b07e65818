const MAX_INPUT_BYTES = 20_000_000;

/** Reads this process's standard input. It stops just past the limit, so that endless input can be refused. */
async function readStdin(): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let length = 0;
  for await (const chunk of process.stdin) {
    chunks.push(chunk);
    length += chunk.length;
    if (length > MAX_INPUT_BYTES) break;
  }
  return Buffer.concat(chunks);
}

export = { MAX_INPUT_BYTES, readStdin };
