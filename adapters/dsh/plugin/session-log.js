// Reading a session's log without copying it.

/** The `llm/retry` events of the step that is open at `end`, from `start` on, oldest first. */
export function retriesInStep(session, start, end) {
  const retries = []
  for (let seq = end - 1; seq >= start; seq--) {
    const event = session.eventAt(seq)
    if (['step/start', 'step/end', 'turn/end'].includes(event.type)) break
    if (event.type === 'llm/retry') retries.push(event)
  }
  return retries.reverse()
}

/** The latest `working-directory/change` before `end`, as a list of one or none. */
export function lastDirectoryChange(session, end) {
  for (let seq = end - 1; seq >= 0; seq--) {
    if (session.eventAt(seq).type === 'working-directory/change') return [session.eventAt(seq)]
  }
  return []
}

/** Whether the log would still open with `data` as its next `llm/retry`. */
export function continuesChain(ctx, session, data, { turn, step, provider }) {
  if (data?.turn !== turn || data.step !== step || data.provider !== provider) return false
  const chains = ctx.get('sessionProjections')?.stateOf(session, 'llmRetry')
  const last = chains?.[JSON.stringify([provider, data.policyKey])]
  return !chains || (last ? data.retry === last.retry + 1 && data.retryId === last.retryId : data.retry === 1)
}
