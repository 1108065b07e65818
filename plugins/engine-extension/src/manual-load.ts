import { Bridge } from 'praisonai-browser/plugin';

/** The state folder's name begins with a dot, which hides it from the folder dialogs of macOS and Linux. */
const TYPE_THE_PATH: Partial<Record<NodeJS.Platform, string>> = {
  darwin: ' (Cmd+Shift+G lets you paste it)',
  linux: ' (Ctrl+L lets you paste it)',
};

/** How to load the extension by hand. Starting the bridge is part of it unless one stays running. */
export function manualLoadSteps(folder: string, bridge: Bridge['address'] | undefined, bridgeStays = true): string {
  const steps = [
    ...(bridge && bridgeStays ? [] : ['Start the bridge: praisonai browser start']),
    'In your everyday Chrome, open chrome://extensions and turn on Developer mode.',
    `Click "Load unpacked" and choose ${folder}${TYPE_THE_PATH[process.platform] ?? ''}`,
    bridge
      ? `Verify: curl ${Bridge.urlsOf(bridge).health} (expect extension_connections >= 1)`
      : 'Verify: praisonai browser doctor extension',
  ];
  const list = steps.map((step, index) => `  ${index + 1}. ${step}`).join('\n');
  return `${list}\nWhere Developer mode is forbidden, --engine cdp needs no extension.`;
}
