import './jitless.js';
import { KEEP_ALIVE_PORT, type PanelCommand, RELAY_PORT } from '../shared.js';
import { TabDebugger } from '../tabs/debugger.js';
import { adoptKeepAlive } from '../tabs/keep-alive.js';
import { Connection } from './connection.js';
import { Controller } from './controller.js';
import { endInterruptedRun } from './display.js';
import { listenForShortcuts } from './shortcuts.js';

// Chrome wakes a service worker only for listeners that it adds in its first turn, so all of them are added here.

const connection: Connection = new Connection({
  onStatus: (status) => controller.onLinkStatus(status),
  onMessage: (message) => controller.onBridgeMessage(message),
});
const controller: Controller = new Controller(connection);

/** A content script shares its process with a web page, so it may do nothing but keep the worker awake. */
const isOwnPage = (sender: chrome.runtime.MessageSender | undefined): boolean => sender?.origin === location.origin;

chrome.runtime.onConnect.addListener((port) => {
  if (port.name === KEEP_ALIVE_PORT) adoptKeepAlive(port);
  else if (port.name === RELAY_PORT && isOwnPage(port.sender)) connection.adoptRelay(port);
  else port.disconnect();
});

async function obey(message: PanelCommand): Promise<void> {
  if (message.command === 'stop') controller.stop();
  else if (message.command === 'answer') controller.answer({ yes: message.yes, reply: message.reply });
  else if (message.command === 'start') {
    const [tab] = await chrome.tabs.query({ active: true, windowId: message.windowId });
    await controller.start(message.goal, tab?.id);
  }
}

chrome.runtime.onMessage.addListener((message: PanelCommand, sender) => {
  if (isOwnPage(sender)) void obey(message);
});

chrome.storage.local.onChanged.addListener((changes) => {
  if ('bridgeServerUrl' in changes) void connection.reconfigure();
});

// If both the offscreen document and this worker are gone, only Chrome can start them again.
chrome.runtime.onStartup.addListener(() => void connection.ensure());
chrome.alarms.onAlarm.addListener(() => void connection.ensure());
void chrome.alarms.create('reconnect', { periodInMinutes: 1 });

TabDebugger.listen();
listenForShortcuts((goal, tab) => controller.start(goal, tab.id));
void endInterruptedRun(Date.now());
void connection.ensure();
