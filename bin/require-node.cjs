// Loaded before any other code, which an older Node may not be able to parse. Keep its syntax old.
if (Number.parseInt(process.versions.node, 10) < 26) {
  console.error(`praisonai-browser needs Node 26 or later, and this is ${process.version}. See https://nodejs.org/`);
  process.exit(2);
}
