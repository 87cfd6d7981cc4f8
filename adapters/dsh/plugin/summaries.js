// A compaction summary is no step's request, so DSH neither reports its failure nor retries it.
import { randomUUID } from 'node:crypto'

/** The chunks of the last try. Nobody watches a summary arrive, so each try is held until it ends. */
export async function* retriedSummary(row, options, next) {
  const { sessionId = '', provider, model, purpose } = options
  const chain = { request: randomUUID() }
  const waitedForRetry = row.guard.wrap(async (failure, detail) => {
    const signal = row.signalWith(options.signal)
    const told = { request: chain.request, session: sessionId, turn: 0, step: 0, provider, model, purpose, failure, detail }
    const answer = await row.recovery.decision((python) => ((chain.python = python), row.requestFailed(told)), signal)
    if (answer?.type === 'wait') await row.recovery.waited(answer, signal)
    return answer?.type === 'wait' && !signal.aborted
  })

  const place = {}
  let chunks, ending
  try {
    for (let stalls = 0; ; ) {
      const watch = {}
      chunks = []
      for await (const chunk of row.pacing.stream(place, options, next, () => row.timeoutMs(stalls), watch)) chunks.push(chunk)
      if (watch.stalled) stalls++
      ending = chunks.at(-1)?.reason
      if (ending?.kind !== 'error' || !(await waitedForRetry(ending.failure, watch.detail))) break
    }
    if (ending?.kind !== 'error' && ending?.kind !== 'aborted') row.succeeded({ provider, model }, chain.python && chain)
  } finally {
    row.pacing.leave(place)
    chain.python?.send({ type: 'request-aborted', request: chain.request }) // harmless once it has ended
  }
  yield* chunks
}
