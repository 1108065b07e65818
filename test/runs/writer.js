import { withStore } from '../../dist/runs/store/open.js';

const [home, name] = process.argv.slice(2);
await withStore(home, (store) =>
  Promise.all(
    ['a', 'b', 'c'].map(async (suffix) => {
      const sessionId = `${name}-${suffix}`;
      await store.start({ sessionId, goal: 'Write', startedAt: Date.now() }, 'cdp');
      for (let number = 1; number <= 10; number++) {
        const step = { number, action: { action: 'back' }, success: true, effects: {}, url: '', retries: 0 };
        await store.addStep(sessionId, { ...step, startedAt: Date.now() });
      }
      await store.finish({ sessionId, status: 'completed' });
      // Too late: the session must stay completed.
      await store.cancel(sessionId, 'Late');
    }),
  ),
);
