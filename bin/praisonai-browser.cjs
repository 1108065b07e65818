#!/usr/bin/env node
require('./require-node.cjs');
require('../dist/cli/daemon/client.cjs')('praisonai-browser');
