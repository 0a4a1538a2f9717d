// Running other programs, and what Linux knows about them.

import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('../..', import.meta.url));

// No program sees the caller's PGHOST, PORT, DSN and the like.
const environment = { PATH: process.env.PATH, LANG: 'C.UTF-8' };

const ticksPerSecond = Number(execFileSync('getconf', ['CLK_TCK']));

/**
 * Runs a command to its end and returns its output.
 *
 * @param {string[]} command
 * @param {{input?: string, env?: Record<string, string>}} [options]
 */
export function run([program, ...args], { input, env } = {}) {
  return execFileSync(program, args, { input, env: { ...environment, ...env }, encoding: 'utf8', stdio: 'pipe' });
}

/**
 * Runs one of the project's scripts, with all its output on standard error.
 *
 * @param {string} name
 * @param {string[]} args
 */
export function script(name, ...args) {
  execFileSync(path.join(root, 'scripts', name), args, { stdio: ['inherit', 2, 2] });
}

/** A loopback port for a program that cannot let the system choose one. */
export async function freePort() {
  const server = net.createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = /** @type {net.AddressInfo} */ (server.address());
  await once(server.close(), 'close');
  return port;
}

/** A server under test. */
export class Server {
  /**
   * @param {string[]} command
   * @param {string} folder where it runs and logs
   */
  constructor([program, ...args], folder) {
    this.log = path.join(folder, 'server.log');
    const output = fs.openSync(this.log, 'w');
    this.child = spawn(program, args, { cwd: folder, env: environment, stdio: ['ignore', output, output] });
    fs.closeSync(output);
    this.running = true;
    this.ended = once(this.child, 'exit')
      .catch((error) => fs.appendFileSync(this.log, error.message))
      .finally(() => (this.running = false));
  }

  /** Waits until this very process listens on 127.0.0.1, so that load can reach no other. */
  async url() {
    for (const deadline = Date.now() + 60_000; this.running && Date.now() < deadline; await sleep(50)) {
      const port = this.#listeningPort();
      if (port) return `http://127.0.0.1:${port}/mcp`;
    }
    throw new Error(`it did not start:\n${fs.readFileSync(this.log, 'utf8').slice(-2000)}`);
  }

  /** User and system time of all its threads. */
  cpuSeconds() {
    const [user, system] = this.#read('stat').replace(/.*\) /s, '').split(' ').slice(11, 13);
    return (Number(user) + Number(system)) / ticksPerSecond;
  }

  /** Waits, for 5 s at most, until it has worked off the calls that a load left behind. */
  async idle() {
    for (let tries = 0, before = -1; tries < 100 && before !== this.cpuSeconds(); ++tries) {
      before = this.cpuSeconds();
      await sleep(50);
    }
  }

  /** The most resident memory that it has had. */
  peakMiB() {
    return Number(/VmHWM:\s*(\d+)/.exec(this.#read('status'))?.[1]) / 1024;
  }

  async stop() {
    this.child.kill('SIGKILL');
    await this.ended;
  }

  /** @param {string} file */
  #read(file) {
    return fs.readFileSync(`/proc/${this.child.pid}/${file}`, 'utf8');
  }

  #listeningPort() {
    const folder = `/proc/${this.child.pid}/fd`;
    try {
      const files = fs.readdirSync(folder).map((fd) => fs.readlinkSync(path.join(folder, fd)));
      const listeners = this.#read('net/tcp').matchAll(/: 0100007F:(\w+) \S+ 0A(?:\s+\S+){5}\s+(\d+)/g);
      const own = [...listeners].find(([, , inode]) => files.includes(`socket:[${inode}]`));
      return own && parseInt(own[1], 16);
    } catch {
      return undefined; // It closed a file, or ended, while the list was being read.
    }
  }
}
