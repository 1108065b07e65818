import { withStore } from '../../dist/runs/store/open.js';

await withStore(process.argv[2], async (store) => {
  const sessions = await store.list({ limit: 100 });
  for (const session of sessions) session.steps = await store.steps(session.session_id);
  console.log(JSON.stringify(sessions));
});
