export * from '../agent/events.js';
export * from '../agent/model.js';
export * from '../agent/options.js';
export { asPageData } from '../agent/text.js';
