// One run of the Python side: JSON lines over its pipes, and a deadline on its answers.
import { spawn } from 'node:child_process'
import { dirname } from 'node:path'
import { createInterface } from 'node:readline'

const FIRST_ANSWER_MS = 10_000
const ANSWER_MS = 5000
const TICK_MS = 250
const MAX_LINE_CHARS = 8 * 2 ** 20
const MAX_GARBAGE_LINES = 100

export class PythonLost extends Error {}

export class Python {
  alive = true
  answered = false
  startedAt = performance.now()
  #child
  #on
  #asked = new Map()
  #lastId = 0
  #garbageLines = 0
  #partialLine = ''

  /** `on` has `message(message)`, `drain()`, `garbage()` and `lost(why)`. */
  constructor([program, ...args], on) {
    this.#on = on
    try {
      // Detached, it outlives a Ctrl-C, and on Windows this process, long enough to finish its capsules.
      // There it has no console either, so this process prints for it.
      const stderr = process.platform === 'win32' ? 'pipe' : 'inherit'
      const options = { cwd: dirname(program), stdio: ['pipe', 'pipe', stderr], detached: true, windowsHide: true }
      this.#child = spawn(program, args, options)
      this.exited = new Promise((resolve) => this.#child.once('exit', resolve).once('error', resolve))
      this.#child.on('error', (error) => this.#lose(`could not be started (${error.message})`))
      this.#child.on('exit', (code, signal) => this.#lose(`exited with ${signal ?? code}`))
      this.#child.stdin.on('error', () => {}).on('drain', on.drain)
      this.#child.stdout.setEncoding('utf8').on('data', (text) => this.#read(text))
      // Unlike a write to the stream, console.error survives a standard error that nobody reads any more.
      if (this.#child.stderr) createInterface(this.#child.stderr).on('line', console.error).on('error', () => {})
      for (const handle of [this.#child, ...this.#child.stdio]) handle?.unref()
    } catch (error) {
      queueMicrotask(() => this.#lose(`could not be started (${error.message})`))
    }
  }

  get busy() {
    return this.#child?.stdin?.writableNeedDrain ?? true
  }

  send(message) {
    this.write(`${JSON.stringify(message)}\n`)
  }

  write(lines) {
    if (this.alive) this.#child?.stdin?.write(lines)
  }

  /** Resolves with the reply. Unless the answer may be `slow`, a late one means that Python hangs. */
  ask(message, { slow = false } = {}) {
    if (!this.alive) return Promise.reject(new PythonLost())
    const id = ++this.#lastId
    let timer
    const reply = new Promise((resolve, reject) => this.#asked.set(id, { resolve, reject }))
    if (!slow) {
      // Ticks, not the clock: while this process is held up, the question may not even have left it.
      let ticksLeft = (this.answered ? ANSWER_MS : FIRST_ANSWER_MS) / TICK_MS
      timer = setInterval(() => --ticksLeft === 0 && this.#lose('stopped answering'), TICK_MS)
    }
    this.send({ ...message, id })
    return reply.finally(() => clearInterval(timer))
  }

  /** Makes sure that Python still answers. */
  probe() {
    return this.ask({ type: 'ping' }).catch(() => {})
  }

  /** Python finishes its capsules and exits. The signals reach one that no longer reads. */
  finish({ signal = false } = {}) {
    this.#child?.stdin?.end()
    if (signal && process.platform !== 'win32') for (const name of ['SIGTERM', 'SIGCONT']) this.#child?.kill(name)
  }

  #read(text) {
    const lines = (this.#partialLine + text).split('\n')
    this.#partialLine = lines.pop()
    if (this.#partialLine.length > MAX_LINE_CHARS) this.#lose('printed garbage')
    for (const line of lines) if (this.alive) this.#receive(line)
  }

  #receive(line) {
    let message
    try {
      message = JSON.parse(line)
    } catch {}
    if (typeof message?.type !== 'string') {
      if (++this.#garbageLines === 1) this.#on.garbage()
      if (this.#garbageLines > MAX_GARBAGE_LINES) this.#lose('printed garbage')
      return
    }
    this.answered = true
    const asked = this.#asked.get(message.id)
    this.#asked.delete(message.id)
    if (asked) asked.resolve(message)
    else this.#on.message(message)
  }

  #lose(why) {
    if (!this.alive) return
    this.alive = false
    if (this.#child?.pid) this.#child.kill('SIGKILL')
    for (const pipe of [this.#child?.stdin, this.#child?.stdout]) pipe?.destroy()
    this.#on.lost(why)
    for (const { reject } of this.#asked.values()) reject(new PythonLost(why))
    this.#asked.clear()
  }
}
