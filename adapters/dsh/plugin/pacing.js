// Has each try wait for its turn, from a route's first failure until Python says that it is open.
import { randomUUID } from 'node:crypto'
import { running } from './link.js'
import { untilAborted } from './recovery.js'
import { watched } from './streams.js'

const PROBE_MS = 5000

export class Pacing {
  /** Another process may have met a limit, so every try has to ask. */
  isShared = false
  #routes = new Set()
  #row

  constructor(row) {
    this.#row = row
  }

  /** `watched`, for one try of the request whose `place` this is. The place begins as `{}`. */
  async *stream(place, options, next, timeoutMs, watch) {
    const { guard } = this.#row
    const route = JSON.stringify([options.provider, options.model])
    const isPaced = this.isShared || this.#routes.has(route)
    const refusal = isPaced && (await guard.wrap(() => this.#turn(place, options, route))())
    if (refusal) return yield { type: 'finish', reason: { kind: options.signal?.aborted ? 'aborted' : 'error', failure: refusal } }
    let hasFailed = false
    try {
      for await (const chunk of watched(options, next, timeoutMs, watch)) {
        if (chunk?.reason?.kind === 'error' && !guard.signal.aborted) {
          hasFailed = true
          this.#routes.add(route)
          guard.wrap(() => this.#python(place).send({ type: 'try-failed', ...about(place, options), failure: chunk.reason.failure, detail: watch.detail }))()
        }
        yield chunk
      }
    } finally {
      if (!hasFailed) this.leave(place)
    }
  }

  leave(place) {
    place?.python?.send({ type: 'leave-queue', place: place.id })
    if (place) place.python = undefined
  }

  /** A failure if the try is not to be sent. Without Python it is. */
  async #turn(place, options, route) {
    const signal = this.#row.signalWith(options.signal)
    if (signal.aborted) return
    const python = this.#python(place)
    const asked = python.ask({ type: 'await-turn', ...about(place, options), session: options.sessionId }, { slow: true }).catch(() => {})
    const answer = await untilAborted(signal, (done) => {
      asked.then(done)
      const probes = setInterval(() => python.probe(), PROBE_MS)
      return () => clearInterval(probes)
    })
    if (answer?.paced === false) this.#routes.delete(route)
    if (!options.signal?.aborted) return answer?.failure?.code === 'RATE_LIMIT' ? answer.failure : undefined
    this.leave(place)
    return { code: 'ABORTED', message: 'Stopped while waiting under a rate limit' }
  }

  #python(place) {
    place.id ??= randomUUID()
    return (place.python = running())
  }
}

function about(place, { provider, model }) {
  return { place: place.id, provider, model }
}
