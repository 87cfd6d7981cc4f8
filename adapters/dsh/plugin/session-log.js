// A session's events. Those that the harness delivers are kept; earlier ones are asked for, once.
import { tellUser } from './installed.js'

const STEP_EDGES = new Set(['step/start', 'step/end', 'turn/end'])
// The latest of each still applies, however old it is.
const LASTING = new Set(['working-directory/change', 'request/header'])

let hasWarned = false

/** All events so far, or none if this harness has no way to give them. */
export async function readHistory(ctx, session) {
  let problem = 'it has no sessionQuery service'
  // `snapshotEvents` is deprecated, but the smallest profiles have nothing else.
  for (const read of [() => observed(ctx.get('sessionQuery'), session), () => session.snapshotEvents()]) {
    try {
      const events = await read()
      if (Array.isArray(events)) return events
    } catch (error) {
      problem = error?.message
    }
  }
  if (!hasWarned) tellUser(`warning: this harness does not give a resumed session's earlier events: ${problem}`)
  hasWarned = true
  return []
}

async function observed(query, session) {
  const observation = await query?.observeSession(session.id, { projectionMode: 'none' })
  try {
    return observation?.events
  } finally {
    observation?.[Symbol.dispose]?.()
  }
}

/** The `llm/retry` events of the open step, oldest first, once `event` has followed `retries`. */
export function retriesAfter(retries, event) {
  if (STEP_EDGES.has(event.type)) return []
  if (event.type === 'llm/retry') retries.push(event)
  return retries
}

/** Whether the log would still open with `data` as the next `llm/retry` after the step's `retries`. */
export function continuesChain(retries, data, { turn, step, provider }) {
  if (data?.turn !== turn || data.step !== step || data.provider !== provider) return false
  const last = retries.findLast((each) => each.data.provider === provider && each.data.policyKey === data.policyKey)?.data
  return last ? data.retry === last.retry + 1 && data.retryId === last.retryId : data.retry === 1
}

/** A session's latest events by `seq`, and the older ones that still apply. It copies none. */
export class RecentEvents {
  end = 0
  #start = 0
  #events = new Map()
  #olderRetries = []
  #olderLasting = new Map()

  add(event) {
    if (event.seq >= this.#start) this.#events.set(event.seq, event)
    this.end = Math.max(this.end, event.seq + 1)
  }

  at(seq) {
    return this.#events.get(seq)
  }

  forgetBefore(start) {
    for (; this.#start < start; this.#start++) {
      const event = this.#events.get(this.#start)
      if (!this.#events.delete(this.#start)) continue
      this.#olderRetries = retriesAfter(this.#olderRetries, event)
      const isTyped = event.type === 'user/message' && event.data?.source?.kind === 'user'
      if (isTyped || LASTING.has(event.type)) this.#olderLasting.set(event.type, event)
    }
  }

  before(end) {
    const kept = [...this.#olderRetries, ...this.#olderLasting.values(), ...this.#events.values()]
    return kept.filter((event) => event.seq < end).sort((a, b) => a.seq - b.seq)
  }
}
