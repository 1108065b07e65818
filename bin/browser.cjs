#!/usr/bin/env node
require('../dist/daemon/client.cjs')('browser');
