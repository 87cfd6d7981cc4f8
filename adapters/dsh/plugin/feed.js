// Feeds sessions to Python. Each has a cursor into the events that the harness has delivered, so a
// slow Python side costs no copies, and a restarted one is told again what was not yet settled.
import { describeHost } from './host.js'
import { tellUser } from './installed.js'
import { RecentEvents, readHistory } from './session-log.js'

const GATHER_MS = 100
const CHECKPOINT_MS = 1000
const BATCH_CHARS = 64 * 1024
const MAX_REPLAYS = 3
const MAX_CLOSED_SESSIONS = 1000

export class Feed {
  #cursors = new Map()
  #behind = new Set() // cursors with something to tell
  #unsettled = new Set() // cursors with something told and not yet confirmed
  #closed = new Set()
  #ctx
  #guard
  #host // as the latest turn began: by the time that Python listens, the harness may be unloading
  #toldHost
  #python
  #historyEvents = 1000 // until Python says how many it wants
  #soon
  #later
  #checkpointing = false

  constructor(ctx, guard) {
    this.#ctx = ctx
    this.#guard = guard
  }

  get idle() {
    return this.#behind.size === 0 && (this.#python?.alive || this.#unsettled.size === 0)
  }

  /** Events before `firstSeq` are the session's history. */
  follow(session, firstSeq) {
    this.#catchUp(this.#touch(session, firstSeq), session.seq)
  }

  delivered(session, event, { urgent }) {
    const cursor = this.#touch(session, event.seq, { urgent })
    this.#catchUp(cursor, event.seq)
    cursor.events.add(event)
    if (event.type === 'turn/start') this.#host = describeHost(this.#ctx)
  }

  /** Goes on where the feed of an unloaded row stopped. */
  takeOver(earlier) {
    for (const cursor of earlier.#cursors.values()) if (!earlier.#closed.has(cursor)) this.follow(cursor.session, cursor.next)
  }

  errored(session, message) {
    if (!this.#cursors.has(session)) this.follow(session, session.seq)
    const cursor = this.#touch(session)
    cursor.errors.push({ beforeSeq: cursor.events.end, message })
  }

  close(session) {
    if (!this.#cursors.has(session)) return
    this.#closed.add(this.#touch(session))
    if (this.#closed.size > MAX_CLOSED_SESSIONS && !this.#python?.alive) this.#drop(this.#closed.values().next().value)
  }

  configured(python, { historyEvents }) {
    this.#historyEvents = historyEvents ?? this.#historyEvents
    if (python === this.#python) return
    const gotToRead = this.#python?.answered // else it was not the events that stopped it
    this.#python = python
    this.#toldHost = undefined
    for (const cursor of this.#cursors.values()) {
      if (this.#unsettled.delete(cursor) && gotToRead && ++cursor.replays > MAX_REPLAYS) {
        tellUser('warning: some events keep stopping the Python side, and get no capsule')
        this.#settle(cursor, cursor.next)
      }
      cursor.opened = false
      cursor.next = cursor.settled
      for (const error of cursor.errors) error.told = false
      this.#behind.add(cursor)
    }
    this.flush()
  }

  /** Stops while the pipe is full, unless it is `unbounded`. `everything` waits for no history either. */
  flush({ everything = false, unbounded = everything } = {}) {
    clearImmediate(this.#soon)
    clearTimeout(this.#later)
    this.#soon = this.#later = undefined
    const python = this.#python
    if (!python?.alive || this.#behind.size === 0) return
    this.#checkpointSoon()
    for (const cursor of this.#behind) {
      if (cursor.reading && !everything) continue
      this.#unsettled.add(cursor)
      while (this.#behind.has(cursor)) {
        if (python.busy && !unbounded) return
        python.write(this.#batch(cursor))
      }
    }
  }

  #touch(session, firstSeq, { urgent = true } = {}) {
    let cursor = this.#cursors.get(session)
    if (!cursor) {
      cursor = { session, events: new RecentEvents(), settled: firstSeq ?? 0, next: firstSeq ?? 0, errors: [], replays: 0, reading: 0 }
      this.#cursors.set(session, cursor)
    }
    this.#behind.add(cursor)
    if (urgent) this.#soon ??= setImmediate(this.#flushGuarded)
    else this.#later ??= setTimeout(this.#flushGuarded, GATHER_MS).unref()
    return cursor
  }

  #flushGuarded = () => this.#guard.wrap(() => this.flush())()

  /** Asks the harness for the events before `end` that it did not deliver. */
  #catchUp(cursor, end) {
    if (!(end > cursor.events.end)) return
    cursor.events.end = end
    cursor.reading++
    this.#guard.wrap(async () => {
      for (const event of await readHistory(this.#ctx, cursor.session)) cursor.events.add(event)
      cursor.reading--
      if (this.#cursors.has(cursor.session)) this.#touch(cursor.session)
    })()
  }

  #batch(cursor) {
    const { session } = cursor
    const host = this.#host ?? describeHost(this.#ctx)
    let lines = host === this.#toldHost ? '' : (this.#toldHost = host)
    const add = (type, fields) => (lines += `${line({ type, session: session.id, ...fields })}\n`)
    if (!cursor.opened) {
      add('session-opened', this.#opening(cursor))
      cursor.opened = true
    }
    while (lines.length < BATCH_CHARS) {
      for (const error of cursor.errors) {
        if (!error.told && error.beforeSeq <= cursor.next) add('agent-error', error.message)
        error.told ||= error.beforeSeq <= cursor.next
      }
      if (cursor.next >= cursor.events.end) {
        if (this.#closed.has(cursor)) add('session-closed')
        this.#behind.delete(cursor)
        break
      }
      const event = cursor.events.at(cursor.next++)
      if (event) add('event', { event })
    }
    return lines
  }

  #opening({ session, events, next }) {
    events.forgetBefore(next - this.#historyEvents)
    return {
      header: { cwd: process.cwd(), ...session.header },
      history: events.before(next),
      inherited: session.inheritedEventCount ?? 0,
    }
  }

  #checkpointSoon() {
    if (this.#checkpointing) return
    this.#checkpointing = true
    const checkpoint = async () => {
      const python = this.#python
      const marks = [...this.#unsettled].map((cursor) => ({
        cursor,
        next: cursor.next,
        errors: cursor.errors.filter((error) => error.told).length,
        ended: this.#closed.has(cursor) && !this.#behind.has(cursor),
      }))
      python.probe()
      const reply = await python.ask({ type: 'checkpoint' }, { slow: true }).catch(() => {})
      for (const { cursor, next, errors, ended } of reply?.whole ? marks : []) {
        this.#settle(cursor, next, errors)
        if (ended) this.#drop(cursor)
        else if (cursor.next === next && cursor.errors.length === 0 && !this.#closed.has(cursor)) this.#unsettled.delete(cursor)
      }
      this.#checkpointing = false
      if (this.#unsettled.size > 0 && this.#python.alive) this.#checkpointSoon()
    }
    setTimeout(this.#guard.wrap(checkpoint), CHECKPOINT_MS).unref()
  }

  #settle(cursor, next, errors = cursor.errors.length) {
    cursor.settled = next
    cursor.events.forgetBefore(next - this.#historyEvents)
    cursor.replays = 0
    cursor.errors.splice(0, errors)
  }

  #drop(cursor) {
    this.#cursors.delete(cursor.session)
    for (const set of [this.#behind, this.#unsettled, this.#closed]) set.delete(cursor)
  }
}

/** An event can be too deep or too long for JSON.stringify; its top levels still tell a failure. */
function line(message) {
  try {
    return JSON.stringify(message)
  } catch {
    return JSON.stringify(shallow(message, 12))
  }
}

function shallow(value, depth) {
  if (typeof value === 'string' && value.length > 2 ** 20) return `[cut: a text of ${value.length} characters]`
  if (typeof value !== 'object' || value === null) return value
  if (depth === 0) return '[cut: nested too deeply]'
  if (Array.isArray(value)) return value.map((item) => shallow(item, depth - 1))
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, shallow(item, depth - 1)]))
}
