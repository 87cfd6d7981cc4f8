// Types `/capsules` several times after a turn, and then creates `report`.
import { writeFileSync } from 'node:fs'

export const inject = ['agents', 'commands']

export function apply(ctx, { times, report }) {
  ctx.on('session/event', (session, event) => {
    if (event.type !== 'turn/end') return
    setImmediate(async () => {
      const agent = ctx.agents.get(session.id)
      for (let n = 0; n < times; n++) await ctx.commands.execute(agent, '/capsules', [], new AbortController().signal)
      writeFileSync(report, '')
    })
  })
}
