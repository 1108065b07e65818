import { setUp } from './setup.js';

setUp({ forTests: true });
