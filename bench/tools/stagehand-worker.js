import { localBrowser, Stagehand } from '@browserbasehq/stagehand';

let browser;
let stagehand;
let page;

const methods = {
  async start(executablePath) {
    browser = await localBrowser.launch({ executablePath, headless: true, chromiumSandbox: false });
    const generate = () => Promise.reject(new Error('The benchmark gives Stagehand no model.'));
    stagehand = await Stagehand.create({ browser, model: { generate } });
    [page] = await browser.context.pages();
    await page.setViewportSize(1280, 720);
  },
  navigate: async (url) => void (await page.goto(url)),
  snapshot: async () => (await page.snapshot()).formattedTree,
  type: (css, text) => page.locator(css).first().fill(text),
  select: (css, option) => page.locator(css).first().selectOption(option),
  click: (css) => page.locator(css).first().click(),
  evaluate: (code) => page.evaluate(code),
  screenshot: () => page.screenshot(),
  async stop() {
    // It cannot say goodbye once its connection has broken, and the browser must close all the same.
    await stagehand?.close().catch(() => {});
    await browser?.close();
  },
};

process.on('message', async ({ method, args }) => {
  try {
    process.send({ result: await methods[method](...args) });
  } catch (error) {
    process.send({ error: error.message });
  }
});
