import type { Command, Config } from '@oclif/core';
import { listEngines } from '../host/engines.js';
import { engineFlags } from './browser-command.js';

export interface Candidate {
  word: string;
  description?: string;
}

type FlagTable = Record<string, Partial<Command.Flag.Cached> & { options?: readonly string[] }>;

/**
 * What may stand where the last of `words` is being typed. They start with the topic, as for the `praisonai` bin.
 * With no candidates, shells offer file names.
 */
export async function complete(config: Config, words: string[]): Promise<Candidate[]> {
  const before = words.slice(0, -1);
  const typed = words.at(-1) ?? '';
  const candidates = await candidatesAfter(config, before, typed);
  return candidates.filter(({ word }) => word.startsWith(typed)).sort((a, b) => a.word.localeCompare(b.word));
}

async function candidatesAfter(config: Config, before: string[], typed: string): Promise<Candidate[]> {
  const subcommands = typed.startsWith('-') ? [] : subcommandsOf(config, before);
  const length = before.findLastIndex((_, last) => config.findCommand(before.slice(0, last + 1).join(':'))) + 1;
  const command = config.findCommand(before.slice(0, length).join(':'));
  if (!command) return typed.startsWith('-') ? [{ word: '--help', description: 'Show help' }] : subcommands;

  const rest = before.slice(length);
  if (rest.includes('--')) return [];
  const flags = { ...(command.takesEngineFlags ? await engineFlags() : {}), ...command.flags } as FlagTable;
  const valuedFlag = (word = ''): string | undefined =>
    Object.entries(flags).find(
      ([name, { type, char }]) => type === 'option' && (word === `--${name}` || (char && word === `-${char}`)),
    )?.[0];

  const [head = '', value] = typed.split('=');
  const joined = value === undefined ? undefined : valuedFlag(head);
  const awaiting = joined ?? valuedFlag(rest.at(-1));
  if (awaiting) {
    const values = await valuesOf(awaiting, flags[awaiting]?.options);
    return values.map((each) => ({ ...each, word: joined ? `${head}=${each.word}` : each.word }));
  }
  if (typed.startsWith('-')) return flagCandidates(flags);

  const position = rest.filter((word, index) => !word.startsWith('-') && !valuedFlag(rest[index - 1])).length;
  const choices = Object.values(command.args)[position]?.options ?? [];
  return [...subcommands, ...choices.map((word) => ({ word }))];
}

async function valuesOf(flag: string, options: readonly string[] | undefined): Promise<Candidate[]> {
  if (options) return options.map((word) => ({ word }));
  if (flag !== 'engine') return [];
  return (await listEngines()).map(({ name, description }) => ({ word: name, description }));
}

function flagCandidates(flags: FlagTable): Candidate[] {
  const shown = Object.entries(flags).filter(([name, { hidden }]) => !hidden && name !== 'help');
  return [
    ...shown.flatMap(([name, flag]) => {
      const names = 'allowNo' in flag && flag.allowNo ? [name, `no-${name}`] : [name];
      return names.map((each) => ({ word: `--${each}`, description: flag.summary ?? flag.description }));
    }),
    { word: '--help', description: 'Show help' },
  ];
}

function subcommandsOf(config: Config, path: string[]): Candidate[] {
  const prefix = path.map((word) => `${word}:`).join('');
  const ids = config.commands.filter(({ id, hidden }) => !hidden && id.startsWith(prefix)).map(({ id }) => id);
  const names = new Set(ids.map((id) => id.slice(prefix.length).replace(/:.*/, '')));
  return [...names].map((word) => {
    const command = config.findCommand(prefix + word);
    return {
      word,
      description: command?.summary ?? command?.description ?? config.findTopic(prefix + word)?.description,
    };
  });
}
