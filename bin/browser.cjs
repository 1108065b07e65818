#!/usr/bin/env node
require('../dist/cli/daemon/client.cjs')('browser');
