// A row's addresses in DSH's web server, which lets only the signed-in owner reach them.
import { createHash } from 'node:crypto'
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { Guard } from './guard.js'
import { latest, wake } from './link.js'

// A capsule's page shares DSH's origin. The sandbox takes that from it, and all scripts too.
const SAFE_HEADERS = {
  'content-security-policy':
    "sandbox; default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
  'cache-control': 'no-store',
  'cross-origin-resource-policy': 'same-origin',
  'referrer-policy': 'no-referrer',
  'x-content-type-options': 'nosniff',
}
const UNANSWERED = 'Lifeline does not answer. Run `dsh-lifeline doctor`.'

/** `handlers` are by "METHOD path", and get the query. A fault in one fails only its request. */
export function addRoutes(ctx, guard, handlers) {
  const register = ({ connection }) => {
    for (const [route, handler] of Object.entries(handlers)) {
      const [method, path] = route.split(' ')
      const fetch = async (request) => {
        if (guard.signal.aborted) return refusal()
        try {
          return await handler({ session: '', ...Object.fromEntries(new URL(request.url).searchParams) })
        } catch (error) {
          return refusal({ message: String(error?.message) }, 500)
        }
      }
      connection.fetch?.register({ path, methods: [method], requestBody: 'buffered', fetch })
    }
  }
  ctx.inject(['connection'], new Guard(ctx, 'a part of the web UI').wrap(register))
}

/**
 * Asks for a page that is merely open. Python is started only for a session of which it has kept
 * notes, so the answer is otherwise empty until it runs. There is none while it is down.
 */
export async function askAbout(question, catchUp) {
  const notes = `${createHash('sha256').update(question.session).digest('hex')}.jsonl`
  if (question.notesFolder && existsSync(join(question.notesFolder, notes))) wake()
  const python = latest()
  return python ? askPatiently(python, question, catchUp) : {}
}

/** By the time that Python answers a probe, it has taken the settings and can be sent events. */
export async function askPatiently(python, question, catchUp) {
  await python.probe()
  catchUp?.()
  return python.ask(question, { slow: true }).catch(() => {})
}

export function respond(body, headers, status = 200) {
  return new Response(body, { status, headers: { ...headers, ...SAFE_HEADERS } })
}

/** For Python's `error`, or for no reply. */
export function refusal(error, status = error ? 404 : 503) {
  return respond(error?.message ?? UNANSWERED, { 'content-type': 'text/plain; charset=utf-8' }, status)
}

export function json(reply) {
  if (!reply || reply.type === 'error') return refusal(reply)
  return respond(JSON.stringify(reply), { 'content-type': 'application/json' })
}
