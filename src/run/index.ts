export * from '../agent/events.js';
export * from '../agent/model.js';
export * from '../agent/options.js';
export { Policy } from '../agent/policy.js';
export { Redactor } from '../agent/redactor.js';
export { asPageData, clip, isRecord } from '../agent/text.js';
export { tidy, toolFor } from '../agent/tools.js';
