// Types `line` in the top session at each wait of Lifeline, or `takes` the name of a command.
export const inject = ['agents', 'commands']

export function apply(ctx, { line, takes }) {
  if (takes) {
    ctx.commands.register({ name: takes, description: 'Taken', handler: () => ({ kind: 'success' }) })
    ctx.provide('nameTaken', true)
  }
  ctx.on('session/event', (session, event) => {
    if (!line || event.type !== 'llm/retry' || event.data.policyKey !== 'dsh-lifeline') return
    const agent = ctx.agents.get(session.header.parentSession ?? session.id)
    setImmediate(() => ctx.commands.execute(agent, line, [], new AbortController().signal))
  })
}
