#!/usr/bin/env node
import { main } from './main.js';

const interrupt = new AbortController();
// A second Ctrl-C ends it at once.
for (const name of ['SIGINT', 'SIGTERM']) process.once(name, () => interrupt.abort());
process.exitCode = await main(process.argv.slice(2), process, interrupt.signal);
