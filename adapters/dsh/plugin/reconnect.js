// The `reconnect` row: tells Python of failed model requests, and carries out its answers.
import { addCommand } from './commands.js'
import { Guard } from './guard.js'
import { credentialsFile, notesFolder, withSubagents } from './host.js'
import { attach, detach, running, wake } from './link.js'
import { Pacing } from './pacing.js'
import { Recovery } from './recovery.js'
import { addRoutes, askAbout, json } from './routes.js'
import { Routing } from './routing.js'
import { RowSettings, configSchema } from './settings.js'
import { Steps } from './steps.js'
import { reachAdapters } from './streams.js'
import { retriedSummary } from './summaries.js'

const ROUTE = '/api/lifeline/waits'

export const name = 'reconnect'
export const inject = []
export const Config = configSchema(name)

export async function apply(ctx, config) {
  const row = new Row(ctx, config)
  const { guard } = row
  const steps = new Steps(row)

  guard.wrap(() => {
    guard.on('session/event', (session, event) => steps.seen(session, event))
    guard.on('session/disposed', (session) => {
      steps.close(session)
      row.routing.forget(session)
    })
    // First, so that it has the last word on the model.
    ctx.on('agent/request', (payload, next) => steps.request(payload, next), { prepend: true })
    // First, so that a failure which one of the user's rules matches can be kept from the others.
    ctx.on('agent/request-error', (payload, next) => steps.requestError(payload, next), { prepend: true })
    ctx.on('llm/stream', (options, next) => {
      if (guard.signal.aborted) return next()
      wake()
      return options.purpose === 'compaction' ? retriedSummary(row, options, next) : steps.stream(options, next)
    })
    ctx.inject(['llm'], guard.wrap((scope) => void scope.effect(() => reachAdapters(scope.llm))))
    offerToUser(ctx, guard)
    ctx.effect(() => {
      attach(row)
      return () => row.unload()
    })
  })()
  await row.settings.load(Boolean(process.env.DSH_LIFELINE_SHARED_STATE))
}

/** `/retry`, and what the web UI's countdown asks for. */
function offerToUser(ctx, guard) {
  const retryNow = (session, language) =>
    running().ask({ type: 'retry-now', sessions: withSubagents(ctx, session), language }).catch(() => {})

  addCommand(ctx, guard, 'retry', ROUTE, (session, language) => retryNow(session.id, language))
  addRoutes(ctx, guard, {
    async [`GET ${ROUTE}`]({ session }) {
      const reply = await askAbout({ type: 'describe-waits', session, notesFolder: notesFolder(ctx, name) })
      return json(reply && { ...reply, now: Date.now() })
    },
    [`POST ${ROUTE}/retry`]: async ({ session, language }) => json(await retryNow(session, language)),
  })
}

/** What the steps and the summaries share. */
class Row {
  id = name
  recovery = new Recovery()
  pacing = new Pacing(this)
  routing = new Routing(this)
  #lifetime = new AbortController()
  #recoveries = new Set()
  #routesThatSucceeded = new Map()
  #timeoutsMs = []
  #python
  #unloaded

  constructor(ctx, config) {
    this.ctx = ctx
    this.guard = new Guard(ctx, name)
    this.settings = new RowSettings(this.guard, name, config, (_, reply) => {
      this.#timeoutsMs = reply.progressTimeoutsMs ?? []
      this.pacing.isShared = reply.shared
      this.routing.fallbacks = reply.fallbacks ?? []
    })
    this.guard.signal.addEventListener('abort', () => this.unload())
  }

  started(python) {
    this.#python = python
    this.settings.started(python)
    for (const route of this.#routesThatSucceeded.values()) python.send({ type: 'request-succeeded', ...route })
  }

  receive(message) {
    this.recovery.receive(message)
  }

  unload() {
    this.#lifetime.abort()
    this.#timeoutsMs = []
    return (this.#unloaded ??= detach(this, Promise.allSettled(this.#recoveries)))
  }

  timeoutMs(stalls) {
    return this.#timeoutsMs[stalls] ?? this.#timeoutsMs.at(-1)
  }

  signalWith(signal) {
    return AbortSignal.any([signal, this.#lifetime.signal].filter(Boolean))
  }

  /** Unloading waits for `recovery`. */
  tracked(recovery) {
    this.#recoveries.add(recovery)
    return recovery.finally(() => this.#recoveries.delete(recovery))
  }

  requestFailed(fields) {
    const watched = Boolean(this.ctx.get('connection')) // the web UI's service
    const files = { credentialsFile: credentialsFile(this.ctx), notesFolder: notesFolder(this.ctx, name) }
    return { type: 'request-failed', ...fields, watched, ...files }
  }

  /** `chain` is the request's own, if it had failed. */
  succeeded(route, chain) {
    this.#routesThatSucceeded.set(JSON.stringify(route), route)
    ;(chain?.python ?? this.#python)?.send({ type: 'request-succeeded', ...route, request: chain?.request })
  }
}
