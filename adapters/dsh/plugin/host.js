// Facts about the harness and its errors, as plain values.
import { createRequire } from 'node:module'

const FIBER_PHASES = ['pending', 'loading', 'active', 'failed', null, 'unloading']
const MAX_CAUSES = 8

let harnessVersion

/** The `host-described` line. */
export function describeHost(ctx) {
  harnessVersion ??= readHarnessVersion()
  const plugins = [...ctx.loader.entries()]
    .filter((entry) => !entry.options.group)
    .map((entry) => ({
      entryId: String(entry.id),
      moduleName: String(entry.options.name),
      enabled: isEnabled(entry),
      phase: FIBER_PHASES[entry.fiber?.state] ?? null,
    }))
  const host = { harness: 'DeepSeek Harness', harnessVersion, nodeVersion: process.version, plugins, endpoints: endpoints(ctx) }
  const files = { credentialsFile: credentialsFile(ctx), notesFolder: notesFolder(ctx, 'failure-capsule') }
  return `${JSON.stringify({ type: 'host-described', ...host, ...files })}\n`
}

/** Where Python keeps what a row shows in a conversation, outside the session's log. */
export function notesFolder(ctx, rowId) {
  return ctx.get('dshHomePath')?.('lifeline', rowId)
}

/** The ids of a session and of its subagents that are at work, at any depth. */
export function withSubagents(ctx, sessionId) {
  const subagents = ctx.get('sessions').list().filter(({ header }) => header.origin === 'subagent')
  const ids = new Set([sessionId])
  for (const parent of ids) for (const { id, header } of subagents) if (header.parentSession === parent) ids.add(id)
  return [...ids]
}

export function credentialsFile(ctx) {
  return ctx.get('credentials')?.spec?.filename
}

/** The text of the error behind `error`: for an HTTP error, DSH puts the reply's body there. */
export function innermostCause(error) {
  let cause = error?.cause
  for (let depth = 0; cause?.cause && depth < MAX_CAUSES; depth++) cause = cause.cause
  const text = cause?.message || cause?.code
  return typeof text === 'string' ? text : undefined
}

export function describeError(error) {
  const text = (value) => (typeof value === 'string' ? value : undefined)
  const stacks = []
  for (let each = error; each && stacks.length < MAX_CAUSES; each = each.cause) {
    stacks.push(text(each.stack) ?? text(each.message) ?? text(each) ?? '')
  }
  return {
    name: text(error?.name),
    code: text(error?.code),
    message: text(error?.message) ?? text(error) ?? '',
    stack: text(error?.stack) && stacks.join('\nCaused by: '),
  }
}

/** Each provider's base URL. No public method gives it, so one may be missing. */
function endpoints(ctx) {
  const found = {}
  try {
    const llm = ctx.get('llm')
    for (const { id } of llm.listProviders()) {
      const { adapter } = llm.registration(id)
      const own = adapter.dependencies ?? adapter.config
      const url = (own?.options?.() ?? own?.profiles?.().get(id))?.baseURL
      if (typeof url === 'string') found[id] = url
    }
  } catch {}
  return found
}

function isEnabled(entry) {
  try {
    return !entry.disabled
  } catch {
    return false // `disabled` may be an expression that throws
  }
}

function readHarnessVersion() {
  for (const from of [process.argv[1], import.meta.url]) {
    try {
      return createRequire(from)('@deepseek-ai/dsh-app-boot/package.json').version
    } catch {}
  }
}
