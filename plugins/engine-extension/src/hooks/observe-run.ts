import { Bridge, type BrowserHook } from 'praisonai-browser/plugin';

const observeRun: BrowserHook<'browser:observe-run'> = async ({ started }) => Bridge.follow(started);

export default observeRun;
