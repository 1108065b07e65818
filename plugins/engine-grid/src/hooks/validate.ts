import type { BrowserHook } from 'praisonai-browser/plugin';
import { readGridRequest } from '../options.js';

const validate: BrowserHook<'browser:validate'> = async ({ plan }) => {
  if (plan.engine.name === 'grid') readGridRequest(plan.browser);
};

export default validate;
