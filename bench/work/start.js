import { expectText } from '../support/samples.js';

/** From nothing running to the first snapshot. */
export async function firstSnapshot(tool, site) {
  await tool.start();
  await tool.navigate(site.urls.signup);
  expectText(await tool.snapshot(), 'Full name');
}

/** Gives the tools that started, and a line for each that did not. */
export async function startAll(tools, { site, workspace, progress }) {
  const started = [];
  const skipped = [];
  for (const tool of tools) {
    progress(`starting ${tool.name}`);
    workspace.defer(tool.stop);
    try {
      await firstSnapshot(tool, site);
      started.push(tool);
    } catch (error) {
      skipped.push(`Skipped ${tool.name}: ${error.message.replace(/\s+/g, ' ').slice(0, 300)}`);
      progress(skipped.at(-1));
    }
  }
  return { started, skipped, ourFailures: tools.filter((tool) => tool.ours && !started.includes(tool)) };
}
