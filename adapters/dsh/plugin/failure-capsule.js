// The `failure-capsule` row: tells Python what happens in each session.
import { CapsuleOffer } from './capsule-offer.js'
import { Feed } from './feed.js'
import { Guard } from './guard.js'
import { describeError } from './host.js'
import { attach, detach, running, wake } from './link.js'
import { RowSettings, configSchema } from './settings.js'

// Every event is told. These go at once, in case the harness is killed; the rest can travel with them.
const OUTCOMES = new Set(['tool/result', 'turn/end'])
// No failure that is an event comes before one of these.
const WAKING = new Set([...OUTCOMES, 'request/header', 'llm/retry'])
const RELOAD_MS = 1000

// A row hears nothing while it finishes its capsules, so one that follows at once catches up.
let justUnloaded

export const name = 'failure-capsule'
export const inject = ['loader']
export const Config = configSchema(name)

export async function apply(ctx, config) {
  const guard = new Guard(ctx, name)
  const feed = new Feed(ctx, guard)
  const settings = new RowSettings(guard, name, config, (python, reply) => feed.configured(python, reply))
  const row = {
    id: name,
    guard,
    started: (python) => settings.started(python),
    receive: (message) => offer.receive(message),
    drain: () => feed.flush(),
  }

  /** Python reads in order, so there is no need to wait until it has taken the settings. */
  const tellEverything = guard.wrap(() => {
    feed.configured(running(), {})
    feed.flush({ everything: true })
  })
  const offer = new CapsuleOffer(ctx, name, guard.wrap(() => feed.flush({ unbounded: true })))

  function start() {
    const atExit = guard.wrap(() => feed.flush({ everything: true }))
    process.on('exit', atExit)
    attach(row)
    if (!feed.idle) wake()
    guard.signal.addEventListener('abort', () => detach(row))
    return async () => {
      process.off('exit', atExit)
      if (!feed.idle) tellEverything()
      if (guard.signal.aborted) return
      await detach(row)
      justUnloaded = feed
      setTimeout(() => justUnloaded === feed && (justUnloaded = undefined), RELOAD_MS).unref()
    }
  }

  guard.wrap(() => {
    if (justUnloaded) feed.takeOver(justUnloaded)
    justUnloaded = undefined
    guard.on('session/created', (session) => {
      const firstSeq = session.firstLiveSeq ?? session.seq
      feed.follow(session, firstSeq)
      if (firstSeq > 0) wake() // its history may end in a crash
    })
    guard.on('session/event', (session, event) => {
      feed.delivered(session, event, { urgent: OUTCOMES.has(event.type) })
      if (WAKING.has(event.type)) wake()
    })
    guard.on('session/disposed', (session) => feed.close(session))
    guard.on('agent/error', ({ agent, turn, step, error }) => {
      feed.errored(agent.session, { time: Date.now(), turn, step, error: describeError(error) })
      wake()
    })
    offer.register(guard)
    ctx.effect(start)
  })()
  await settings.load()
}
