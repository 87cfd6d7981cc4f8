// Asks Python about a failed request, and sits out the wait that it answers with.
import { tellUser } from './installed.js'
import { running, within } from './link.js'

const ASKS = 2
const REVIEW_MS = 3000
const OVERDUE_MS = 250
const LONGEST_TIMER_MS = 2 ** 31 - 1

export class Recovery {
  #waits = new Map() // by request and retry

  receive(message) {
    // Not `cancelled`: a Python side that is made to exit sends it, and the retry is still wanted.
    if (message.type === 'resubmit') this.#waits.get(`${message.request}/${message.retry}`)?.()
  }

  /** The harness's own retries need no Python, so they do not wait long for its review. */
  async review(failure, detail, signal) {
    if (signal.aborted) return
    const asked = running().ask({ type: 'review-failure', failure, detail }, { slow: true }).catch(() => {})
    const inTime = await untilAborted(signal, (done) => void within(REVIEW_MS, asked).then(done))
    const reply = inTime && (await asked)
    return reply?.type === 'reviewed' ? reply : undefined
  }

  /** `question(python)` gives the `request-failed`. Resolves with the answer and who gave it. */
  async decision(question, signal) {
    for (let asks = 0; asks < ASKS && !signal.aborted; asks++) {
      const python = running()
      const asked = python.ask(question(python)).catch(() => {})
      const answer = await untilAborted(signal, (done) => void asked.then(done))
      if (answer?.type === 'wait' || answer?.type === 'give-up') return { ...answer, python }
    }
    if (!signal.aborted) tellUser('warning: a failed request is not retried, because the Python side does not answer')
  }

  /** Python ends the wait. Should it die or hang, the wait that it announced still ends. */
  waited({ request, delayMs, startedEvent, python }, signal) {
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
      this.#waits.set(key, end)
      check()
      return () => {
        clearTimeout(timer)
        this.#waits.delete(key)
      }
    })
  }
}

/** Resolves with what `start` passes to its callback, or on abort. `start` may return a clean-up. */
export function untilAborted(signal, start) {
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
