const controller = new AbortController();
for (const name of ['SIGINT', 'SIGTERM']) process.once(name, () => controller.abort(new Error('Interrupted.')));

/** The daemons outlive this process, so an interrupted run unwinds and stops them. A second signal ends it at once. */
export const stopIfInterrupted = () => controller.signal.throwIfAborted();
