export { type Flow, loadFlow, parseFlow } from './flow.js';
export { replayOptions } from './replay.js';
export { flowSteps, readVariables, type Variables } from './variables.js';
