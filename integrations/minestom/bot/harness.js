// The server as a child process on a free loopback port, and clients for it.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { createInterface } from 'node:readline'
import { setTimeout as sleep } from 'node:timers/promises'
import { fileURLToPath } from 'node:url'
import mineflayer from 'mineflayer'

// No step relies on timing: this only ends a run that would otherwise hang.
const PATIENCE_MS = 180_000
const LAUNCHER = fileURLToPath(new URL('../run', import.meta.url))
const JAVA_OPTIONS = [
  '-XX:TieredStopAtLevel=1',
  '-XX:+UseSerialGC',
  '-Dminestom.chunk-view-distance=2',
  // A client on a busy machine may answer late, which is not what is being tested.
  `-Dminestom.keep-alive-kick=${PATIENCE_MS}`,
  `-Dminestom.socket-timeout=${PATIENCE_MS}`
]
const UP = 1
const running = new Set()
let failure

process.on('exit', () => running.forEach(child => child.kill('SIGKILL')))
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(1))

/** Waits until `probe` gives something, and returns that. */
export async function until (what, probe) {
  for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await sleep(10)) {
    if (failure) throw failure
    const found = probe()
    if (found) return found
  }
  throw new Error(`Gave up waiting until ${what}`)
}

export async function startServer (world) {
  const child = spawn(LAUNCHER, ['server', world, '--port', '0'], {
    stdio: ['ignore', 'pipe', 'inherit'],
    env: { ...process.env, JDK_JAVA_OPTIONS: JAVA_OPTIONS.join(' ') }
  })
  running.add(child)
  const server = { stopping: false }
  const exited = once(child, 'exit').then(([code, signal]) => {
    running.delete(child)
    if (!server.stopping) failure = new Error(`The server ended by itself: ${code ?? signal}`)
    return signal
  })
  server.stop = signal => {
    server.stopping = true
    child.kill(signal)
    return exited
  }
  createInterface(child.stdout).on('line', line => {
    server.port ??= line.match(/^Listening on 127\.0\.0\.1:(\d+)$/)?.[1]
  })
  await until('the server listens', () => server.port)
  return server
}

/** Returns a bot that has its inventory and the four chunks around the origin. */
export async function join (server, username) {
  const bot = mineflayer.createBot({
    host: '127.0.0.1',
    port: Number(server.port),
    username,
    version: '26.1',
    auth: 'offline',
    checkTimeoutInterval: PATIENCE_MS,
    logErrors: false
  })
  const lost = why => {
    if (!server.stopping) failure ??= new Error(`${username} lost the server: ${JSON.stringify(why)}`)
  }
  bot.on('kicked', lost).on('error', error => lost(error.stack)).on('end', lost)
  bot.heard = []
  bot.on('messagestr', message => bot.heard.push(message))
  let spawned = false
  bot.once('spawn', () => { spawned = true })
  await until(`${username} sees the world`, () => spawned &&
    [[-1, -1], [-1, 0], [0, -1], [0, 0]].every(([x, z]) => bot.world.getColumn(x, z)))
  await flush(bot)
  return bot
}

/** Waits until all that the bot has done is on disk, and all that the server has sent is here. */
export function flush (bot) {
  return ask(bot, '/history 0 300 0', /^No edits here/)
}

/** Clicks the top of the block below, without waiting for the answer. That places the held block. */
export function place (bot, at) {
  bot._client.write('block_place', {
    hand: 0, location: at.offset(0, -1, 0), direction: UP, cursorX: 0.5, cursorY: 1, cursorZ: 0.5, insideBlock: false, worldBorderHit: false, sequence: 0
  })
}

/** Runs a command, and returns the first answer that matches. */
export function ask (bot, command, answer) {
  bot.heard.length = 0
  bot.chat(command)
  return until(`${command} answers ${answer}`, () => bot.heard.find(line => answer.test(line)))
}
