import assert from 'node:assert/strict';
import { loadHost } from '../../dist/host/host.js';
import { createCli } from '../support/cli.js';

describe('help', () => {
  let cli;
  before(() => {
    cli = createCli();
  });
  after(() => cli.dispose());

  it('has examples for every browser command', async () => {
    const commands = (await loadHost()).commands.filter(({ id }) => id.startsWith('browser'));
    assert.ok(commands.length > 40);
    assert.deepEqual(
      commands.filter(({ examples }) => !examples?.length).map(({ id }) => id),
      [],
    );
  });

  it('speaks of the bin that was called', async () => {
    assert.match((await cli.run('praisonai', ['browser', 'click', '--help'])).stdout, /\$ praisonai browser click e12/);
    assert.match((await cli.run('browser', ['click', '-h'])).stdout, /\$ browser click e12/);
    assert.match((await cli.run('praisonai-browser', [])).stdout, /\$ praisonai-browser COMMAND.*\n {2}click +Click/s);
  });

  it('lists the shared flags and those that engines add', async () => {
    assert.match((await cli.ok('navigate', '--help')).stdout, /--profile=.*--server-port=/s);
  });
});
