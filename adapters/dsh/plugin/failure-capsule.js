// The `failure-capsule` row: tells Python what happens in each session.
import { Feed } from './feed.js'
import { describeError, hostDescriber } from './host.js'
import { attach, detach, running } from './link.js'
import { RowSettings, configSchema } from './settings.js'

// Every event is told. These go at once, in case the harness is killed; the rest can travel with them.
const OUTCOMES = new Set(['tool/result', 'turn/end'])
const RELOAD_MS = 1000

// A row hears nothing while it finishes its capsules, so one that follows at once catches up.
let justUnloaded

export const name = 'failure-capsule'
export const inject = ['loader']
export const Config = configSchema(name)

export async function apply(ctx, config) {
  const feed = new Feed(hostDescriber(ctx))
  if (justUnloaded) feed.takeOver(justUnloaded)
  justUnloaded = undefined
  const settings = new RowSettings(ctx, name, config, (python, reply) => feed.configured(python, reply))
  const row = { id: name, started: (python) => settings.started(python), drain: () => feed.flush() }

  /** Python reads in order, so there is no need to wait until it has taken the settings. */
  function tellEverything() {
    const python = running()
    feed.configured(python, {})
    feed.flush({ everything: true })
    return python
  }

  ctx.on('session/created', (session) => void feed.touch(session, session.firstLiveSeq ?? session.seq))
  ctx.on('session/event', (session, { seq, type }) => void feed.touch(session, seq, { urgent: OUTCOMES.has(type) }))
  ctx.on('session/disposed', (session) => feed.close(session))
  ctx.on('agent/error', ({ agent, turn, step, error }) => {
    feed.errored(agent.session, { time: Date.now(), turn, step, error: describeError(error) })
  })

  ctx.inject(['commands'], (scope) => {
    const handler = async ({ agent: { session } }) => {
      const python = tellEverything()
      python.probe()
      const question = { type: 'list-capsules', session: session.id, cwd: session.header.cwd ?? process.cwd() }
      const reply = await python.ask(question, { slow: true }).catch(() => {})
      if (reply?.type === 'text') return { kind: 'success', text: reply.text }
      return { kind: 'error', text: 'Lifeline does not answer. Run `dsh-lifeline doctor`.' }
    }
    const description = "List this session's failure capsules"
    scope.effect(() => scope.commands.register({ name: 'capsules', description, handler }))
  })

  ctx.effect(() => {
    const atExit = () => feed.flush({ everything: true })
    process.on('exit', atExit)
    attach(row)
    return async () => {
      process.off('exit', atExit)
      if (!feed.idle) tellEverything()
      await detach(row)
      justUnloaded = feed
      setTimeout(() => justUnloaded === feed && (justUnloaded = undefined), RELOAD_MS).unref()
    }
  })
  await settings.load()
}
