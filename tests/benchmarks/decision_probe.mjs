// Pads a session to a number of events, and times each of our retry decisions from outside.
import { writeFileSync } from 'node:fs'

export function apply(ctx, { events, report }) {
  const times = []
  let failedAt
  ctx.on('agent/pre-step', ({ agent: { session } }, next) => {
    while (session.seq < events) session.append('plan/mode', { active: false })
    return next()
  })
  const noteFailure = (_, next) => {
    failedAt = performance.now()
    return next()
  }
  ctx.on('agent/request-error', noteFailure, { prepend: true })
  ctx.on('session/event', (_, { type, data }) => {
    if (type === 'llm/retry' && data.policyKey === 'dsh-lifeline') times.push(performance.now() - failedAt)
    if (type === 'step/end') writeFileSync(report, JSON.stringify(times))
  })
}
