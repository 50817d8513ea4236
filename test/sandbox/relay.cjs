// Usage: relay.cjs PORT SOCKET. Offers a Unix socket on the loopback of the namespace that it runs in.
const { connect, createServer } = require('node:net');
const { pipeline } = require('node:stream');

const [port, socket] = process.argv.slice(2);
createServer((client) => pipeline(client, connect(socket), client, () => {})).listen(port, '127.0.0.1', () =>
  console.log('ready'),
);
