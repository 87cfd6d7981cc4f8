// The model request of each session's open step: its stream, its failures and its logged retries.
import { randomUUID } from 'node:crypto'
import { tellUser } from './installed.js'
import { continuesChain, readHistory, retriesAfter } from './session-log.js'

const ENDED = Symbol('ended with no request')

export class Steps {
  #steps = new Map() // by session id
  #row

  /** `row` is what reconnect.js shares. */
  constructor(row) {
    this.#row = row
  }

  seen(session, event) {
    const step = this.#steps.get(session.id)
    this.#row.routing.seen(session, event)
    if (event.type === 'step/start') this.#open(session).retries = []
    else if (event.type === 'step/end' || event.type === 'turn/end') this.close(session)
    else if (event.type === 'assistant/message' && !event.data.interrupted && event.surfaceOp?.op !== 'replace') {
      this.#row.succeeded(routeOf(session), step?.chain)
      if (step) step.chain = undefined
    } else if (step?.retries) retriesAfter(step.retries, event)
  }

  close(session) {
    this.#endChain(this.#steps.get(session.id))
    this.#row.pacing.leave(this.#steps.get(session.id)?.place)
    this.#steps.delete(session.id)
  }

  /** The model for the next try. */
  async request(payload, next) {
    const proposed = await next()
    const routed = this.#row.guard.wrap(() => {
      const { routing } = this.#row
      const { session } = payload.agent
      const step = this.#steps.get(session.id) ?? this.#open(session)
      step.chosen = routing.chosen(session, proposed)
      const request = (python) => this.#chain(step, python, step.chosen).request
      return routing.route(session, step.chosen, request, this.#row.signalWith(payload.signal))
    })
    return (await routed()) ?? proposed
  }

  /** A failure leaves the stream with the code and message that Python gives it, for the harness to act on. */
  async *stream(options, next) {
    const row = this.#row
    const step = (!options.purpose && this.#steps.get(options.sessionId)) || undefined
    const watch = {}
    const place = step?.place ?? {}
    for await (const chunk of row.pacing.stream(place, options, next, () => row.timeoutMs(step?.stalls ?? 0), watch)) {
      if (!step || chunk?.reason?.kind !== 'error') {
        if (chunk?.reason?.kind === 'error') row.pacing.leave(place)
        yield chunk
        continue
      }
      const { failure } = chunk.reason
      if (watch.stalled) step.stalls++
      const review = await row.guard.wrap(() => row.recovery.review(failure, watch.detail, row.signalWith(options.signal)))()
      const shown = review?.message ? { ...failure, code: review.code, message: review.message } : failure
      step.failed = { failure, shown, detail: watch.detail, exclusive: review?.exclusive }
      yield { ...chunk, reason: { ...chunk.reason, failure: shown } }
    }
  }

  /** Other listeners may run before or after this one, so it is here that the order is set. */
  async requestError(payload, next) {
    const row = this.#row
    const ours = row.guard.wrap((failed) => row.tracked(this.#recover(payload, failed)))
    const failed = row.guard.wrap(() => this.#takeFailure(payload))()
    let action
    if (failed?.exclusive) action = await ours(failed)
    else if (payload?.retryPolicy?.mode === 'always') action = (await ours(failed)) ?? (await next())
    else action = (await next()) ?? (await ours(failed))
    return action === ENDED ? undefined : action
  }

  #open(session) {
    this.close(session)
    const step = { stalls: 0, place: {} }
    this.#steps.set(session.id, step)
    return step
  }

  /** The failure as the stream had it. */
  #takeFailure({ agent: { session }, failure }) {
    const step = this.#steps.get(session.id) ?? this.#open(session)
    const { failed } = step
    step.failed = undefined
    return { ...(failed?.shown.message === failure.message ? failed : { failure }), step }
  }

  async #recover(payload, { step, failure, detail }) {
    const { session } = payload.agent
    const { ctx, recovery, routing } = this.#row
    const signal = this.#row.signalWith(payload.signal)
    step.retries ??= (await readHistory(ctx, session)).reduce(retriesAfter, []) // it began before the row did
    const facts = { failure, detail, ...(await routing.failed(step.chosen, signal)) }
    const answer = await recovery.decision((python) => this.#question(python, step, payload, facts), signal)
    if (!signal.aborted && answer?.type === 'wait') {
      if (continuesChain(step.retries, answer.retryEvent, payload)) {
        session.append('llm/retry', answer.retryEvent)
        await recovery.waited(answer, signal)
        if (!signal.aborted) {
          session.append('llm/retry-started', answer.startedEvent)
          return { kind: 'retry' }
        }
      } else tellUser('warning: a failed request is not retried: the Python side gave an unusable answer')
    }
    this.#endChain(step)
    return signal.aborted ? ENDED : undefined
  }

  #question(python, step, payload, facts) {
    const { agent, turn, provider } = payload
    const { model } = routeOf(agent.session)
    const chain = this.#chain(step, python, facts.chosen ?? { provider, model })
    const logged = step.retries.slice(chain.told)
    chain.told = step.retries.length
    const place = { session: agent.session.id, turn, step: payload.step, provider, model }
    return this.#row.requestFailed({ request: chain.request, ...place, ...facts, logged })
  }

  /** A new Python side or route starts from the logged retries, which hold the chain's numbers. */
  #chain(step, python, { provider, model }) {
    if (step.chain?.python !== python || step.chain.provider !== provider || step.chain.model !== model) {
      this.#endChain(step)
      step.chain = { python, provider, model, request: randomUUID(), told: 0 }
    }
    return step.chain
  }

  #endChain(step) {
    step?.chain?.python.send({ type: 'request-aborted', request: step.chain.request })
    if (step) step.chain = undefined
  }
}

function routeOf(session) {
  const { provider, model } = session.requestHeader()?.config ?? {}
  return { provider, model }
}
