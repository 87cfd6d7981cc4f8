// The `reconnect` row: tells Python of failed model requests, and carries out its answers.
import { randomUUID } from 'node:crypto'
import { tellUser } from './installed.js'
import { attach, detach, running } from './link.js'
import { continuesChain, retriesInStep } from './session-log.js'
import { RowSettings, configSchema } from './settings.js'

const ASKS = 2
const OVERDUE_MS = 250
const LONGEST_TIMER_MS = 2 ** 31 - 1
const ENDED = Symbol('ended with no request')

export const name = 'reconnect'
export const inject = []
export const Config = configSchema(name)

export async function apply(ctx, config) {
  const settings = new RowSettings(ctx, name, config)
  const lifetime = new AbortController()
  const chains = new Map() // by session: the request that has failed and not yet ended
  const waits = new Map() // by request and retry
  const recoveries = new Set()
  const row = {
    id: name,
    started: (python) => settings.started(python),
    receive(message) {
      // Not `cancelled`: a Python side that is made to exit sends it, and the retry is still wanted.
      if (message.type === 'resubmit') waits.get(`${message.request}/${message.retry}`)?.()
    },
  }

  function routeOf(session) {
    const { provider, model } = session.requestHeader()?.config ?? {}
    return { provider, model }
  }

  function forget(session) {
    const chain = chains.get(session)
    chains.delete(session)
    chain?.python.send({ type: 'request-aborted', request: chain.request })
  }

  /** A new Python side, step or route starts from the log, which holds the chain's numbers. */
  function ask({ agent: { session }, turn, step, provider, failure }) {
    const python = running()
    const { model } = routeOf(session)
    const place = JSON.stringify([turn, step, provider, model])
    if (chains.get(session)?.python !== python || chains.get(session).place !== place) {
      forget(session)
      chains.set(session, { python, place, request: randomUUID(), toldUpTo: 0 })
    }
    const chain = chains.get(session)
    const logged = retriesInStep(session, chain.toldUpTo, session.seq)
    chain.toldUpTo = session.seq
    const { request } = chain
    return python.ask({ type: 'request-failed', request, session: session.id, turn, step, provider, model, failure, logged })
  }

  async function decision(payload, signal) {
    for (let asks = 0; asks < ASKS && !signal.aborted; asks++) {
      const answer = await untilAborted(signal, (done) => void ask(payload).then(done, () => done()))
      if (answer) return answer
    }
    if (!signal.aborted) tellUser('warning: a failed request is not retried, because the Python side does not answer')
  }

  /** Python ends the wait. Should it die or hang, the wait that it announced still ends. */
  function waited({ request, delayMs, startedEvent }, python, signal) {
    return untilAborted(signal, (end) => {
      const deadline = performance.now() + delayMs + OVERDUE_MS
      let timer
      const check = () => {
        const leftMs = deadline - performance.now()
        if (leftMs > 0) return void (timer = setTimeout(check, Math.min(leftMs, LONGEST_TIMER_MS)))
        python.send({ type: 'request-resubmitted', request })
        python.probe()
        end()
      }
      const key = `${request}/${startedEvent.retry}`
      waits.set(key, end)
      check()
      return () => {
        clearTimeout(timer)
        waits.delete(key)
      }
    })
  }

  async function recover(payload) {
    const { session } = payload.agent
    const signal = AbortSignal.any([payload.signal, lifetime.signal])
    const answer = await decision(payload, signal)
    if (!signal.aborted && answer && answer.type !== 'give-up') {
      if (!continuesChain(ctx, session, answer.retryEvent, payload)) throw new Error('the Python side gave an unusable answer')
      const { python } = chains.get(session)
      session.append('llm/retry', answer.retryEvent)
      await waited(answer, python, signal)
      if (!signal.aborted) {
        session.append('llm/retry-started', answer.startedEvent)
        return { kind: 'retry' }
      }
    }
    forget(session)
    return signal.aborted ? ENDED : undefined
  }

  function tracked(payload) {
    const recovery = recover(payload)
      .catch((error) => tellUser(`warning: a failed request is not retried: ${error.message}`))
      .finally(() => recoveries.delete(recovery))
    recoveries.add(recovery)
    return recovery
  }

  // Listener order is not ours to choose, so the provider's policy says who goes first.
  ctx.on('agent/request-error', async (payload, next) => {
    const weGoFirst = payload.retryPolicy?.mode === 'always'
    const action = weGoFirst ? ((await tracked(payload)) ?? (await next())) : ((await next()) ?? (await tracked(payload)))
    return action === ENDED ? undefined : action
  })

  ctx.on('session/event', (session, event) => {
    if (chains.size === 0) return
    if (event.type === 'assistant/message' && !event.data.interrupted && event.surfaceOp?.op !== 'replace') {
      const [{ python }] = chains.values()
      const chain = chains.get(session)
      chains.delete(session)
      ;(chain?.python ?? python).send({ type: 'request-succeeded', ...routeOf(session), request: chain?.request })
    } else if (event.type === 'step/end' || event.type === 'turn/end') forget(session)
  })
  ctx.on('session/disposed', forget)

  ctx.effect(() => {
    attach(row)
    return () => {
      lifetime.abort()
      return detach(row, Promise.all(recoveries))
    }
  })
  await settings.load()
}

/** Resolves with what `start` passes to its callback, or on abort. `start` may return a clean-up. */
function untilAborted(signal, start) {
  let cleanUp, onAbort
  return new Promise((resolve) => {
    onAbort = () => resolve()
    if (signal.aborted) return resolve()
    signal.addEventListener('abort', onAbort)
    cleanUp = start(resolve)
  }).finally(() => {
    signal.removeEventListener('abort', onAbort)
    cleanUp?.()
  })
}
