import { openTemporaryTab } from '../support/tab.js';
import { conformance } from './suite.js';

conformance('cdp', { open: () => openTemporaryTab() });
