import { type Command, Help, type Interfaces } from '@oclif/core';
import { BaseCommand } from './base-command.js';
import { engineFlags } from './browser-command.js';

/** The other bins stand for the `browser` topic, so their lists leave that word out. */
function withoutTopic(id: string): string {
  return BaseCommand.processBin === 'praisonai' ? id : id.replace(/^browser[: ]/, '');
}

/** Adds what no manifest can know: the flags of the installed engines, and the bin that was called. */
export default class BrowserHelp extends Help {
  override async showCommandHelp(command: Command.Loadable): Promise<void> {
    const { takesEngineFlags } = (await command.load()) as { takesEngineFlags?: boolean };
    const late = takesEngineFlags ? Object.entries(await engineFlags()) : [];
    const named = late.map(([name, flag]) => [name, { ...flag, name }]);
    await super.showCommandHelp({
      ...command,
      flags: { ...command.flags, ...Object.fromEntries(named), ...command.flags },
    });
  }

  protected override formatCommands(commands: Command.Loadable[]): string {
    return super.formatCommands(commands.map((command) => ({ ...command, id: withoutTopic(command.id) })));
  }

  protected override formatTopics(topics: Interfaces.Topic[]): string {
    return super.formatTopics(topics.map((topic) => ({ ...topic, name: withoutTopic(topic.name) })));
  }

  protected override log(...lines: string[]): void {
    const bin = BaseCommand.processBin;
    super.log(...lines.map((text) => (bin === 'praisonai' ? text : text.replace(/\bpraisonai browser(?= |$)/gm, bin))));
  }
}
