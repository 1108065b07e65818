/**
 * Keeps a stream that cannot be written from ending a command halfway. A reader that has left, as `head` does, is no
 * fault. Results that were lost in any other way, such as to a full disk, are.
 */
function guardOutput(name: 'stdout' | 'stderr'): void {
  let reported = false;
  // oclif's own listener throws.
  process[name].removeAllListeners('error').on('error', ({ code, message }: NodeJS.ErrnoException) => {
    if (name === 'stderr' || code === 'EPIPE' || reported) return;
    reported = true;
    process.stderr.on('error', () => {}).write(`Error: Cannot write the output (${message}). Send it elsewhere.\n`);
    process.once('exit', (exitCode) => {
      process.exitCode = exitCode || 2;
    });
  });
}

export = guardOutput;
