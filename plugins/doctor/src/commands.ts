import { Flags } from '@oclif/core';
import { type BaseCommand, Bridge, LocalBrowser } from 'praisonai-browser/plugin';
import { doctorCommand } from './doctor-command.js';

const anyPort = { helpValue: 'PORT', min: 1, max: 65_535 };
const ofBridge = {
  description: `The bridge's port (default: the one that it last had, else ${Bridge.defaultPort})`,
  ...anyPort,
};
const ofChrome = { description: `Chrome's debug port (default ${LocalBrowser.defaultDebugPort})`, ...anyPort };

const port = Flags.integer({ char: 'p', ...ofChrome });
const bothPorts = { port, 'server-port': Flags.integer(ofBridge) };
/** Where the bridge's is the only port, `--port` and `-p` mean it too. */
const bridgePort = { 'server-port': Flags.integer({ ...ofBridge, char: 'p', aliases: ['port'] }) };
const model = Flags.string({ char: 'm', description: 'The model to check', helpValue: 'NAME' });
const validate = Flags.boolean({ char: 'V', description: 'Also try the key, with one short request' });
const skipModel = { 'skip-llm': Flags.boolean({ description: 'Leave out the part that needs the model' }) };

const GROUPS: Parameters<typeof doctorCommand>[] = [
  [undefined, 'Check the setup, and name the fix for each fault', { ...bothPorts, model }],
  ['agent', 'Check that the model answers and can call a tool (one request)', { model }],
  ['api-keys', 'Check that the model has a key', { model, validate }],
  ['bridge', 'Check the pairing token, that the bridge holds it, and its safeguards', bridgePort],
  ['chrome', 'Check that there is a Chrome, and that it runs', { port }],
  ['db', 'Check the session database'],
  ['env', 'Check Node, the state folder, the settings and the plugins'],
  ['extension', 'Check that the extension is connected to the bridge', bothPorts],
  ['flow', 'Fill in a local form in a temporary browser, by literal steps and by the model', { model, ...skipModel }],
  ['server', 'Check that the bridge answers /health', bridgePort],
];

export default Object.fromEntries(
  GROUPS.map(([group, ...help]) => [
    group ? `browser:doctor:${group}` : 'browser:doctor',
    doctorCommand(group, ...help),
  ]),
) as Record<string, typeof BaseCommand>;
