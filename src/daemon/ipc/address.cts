import fs = require('node:fs');
import net = require('node:net');
import path = require('node:path');

/** `sun_path` holds 104 bytes on macOS and 108 on Linux, and a longer path is cut without a word. */
const MAX_SOCKET_PATH = 100;

/** What the build recorded: a digest of the code, and the commands that the daemon serves. */
interface BuildInfo {
  build: string;
  commands: string[];
}

function readBuildInfo(): BuildInfo {
  return JSON.parse(fs.readFileSync(path.join(__dirname, 'build.json'), 'utf8'));
}

function daemonFolder(home: string): string {
  return path.join(home, 'browser', 'daemon');
}

/** The socket's path if it can be in the private folder. Otherwise the file `address` there says where it is. */
function ownSocketPath(home: string): string | undefined {
  const socketPath = path.join(daemonFolder(home), 'socket');
  return process.platform !== 'win32' && Buffer.byteLength(socketPath) <= MAX_SOCKET_PATH ? socketPath : undefined;
}

function findSocketPath(home: string): string | undefined {
  try {
    const socketPath = ownSocketPath(home) ?? fs.readFileSync(path.join(daemonFolder(home), 'address'), 'utf8');
    if (process.platform === 'win32') return socketPath;
    // A client sends its environment, keys included, so it must not reach a socket that another user put there.
    return fs.statSync(socketPath).uid === process.getuid?.() ? socketPath : undefined;
  } catch {
    return undefined;
  }
}

/** A connection to this state folder's daemon, if one is running. */
function connectToDaemon(home: string): Promise<net.Socket | undefined> {
  const socketPath = findSocketPath(home);
  return new Promise((resolve) => {
    if (!socketPath) return resolve(undefined);
    const socket = net.connect(socketPath, () => resolve(socket));
    socket.on('error', () => resolve(undefined));
  });
}

export = { readBuildInfo, daemonFolder, ownSocketPath, findSocketPath, connectToDaemon };
