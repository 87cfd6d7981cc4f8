// Does what the Stop button does, once `marker` exists.
import { existsSync } from 'node:fs'

export const inject = ['agents']

export function apply(ctx, { session, marker }) {
  const timer = setInterval(() => {
    if (!existsSync(marker)) return
    clearInterval(timer)
    ctx.agents.get(session).cancel({ kind: 'user' })
  }, 20).unref()
}
