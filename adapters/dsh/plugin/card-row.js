// The `lifeline-card` row. DSH serves a package's client half only while a row with the package's
// bare name is on. This is that row, so the card stays when either of the others is off or has failed.
import { Guard } from './guard.js'
import { settingsOfRows } from './settings.js'

const PATH = '/api/lifeline/settings'
const ACTIVE = 2 // a fiber's state

export const name = 'lifeline-card'

export function apply(ctx) {
  // Without `configEditor`, as in DSH 0.1.5, there is no card to answer.
  ctx.inject(['connection', 'loader', 'profileContext', 'configEditor'], new Guard(ctx, name).wrap(addRoutes))
}

function addRoutes(ctx) {
  const route = (path, method, fetch) => ctx.connection.fetch.register({ path, methods: [method], requestBody: 'buffered', fetch })
  route(PATH, 'GET', async () => Response.json(await report(ctx), { headers: { 'cache-control': 'no-store' } }))
  route(`${PATH}/check`, 'POST', check)
}

/** What became of the settings of each row that is switched on. */
async function report(ctx) {
  const rows = {}
  for (const { options, fiber } of [...ctx.loader.entries()]) {
    const settings = settingsOfRows.get(options.id)
    if (settings && fiber?.uid) rows[options.id] = { ...(await settings.report()), active: fiber.state === ACTIVE && !settings.broken }
  }
  return { profile: ctx.profileContext.name, rows }
}

async function check(request) {
  const asked = await request.json().catch(() => {})
  const settings = settingsOfRows.get(asked?.row)
  if (!settings) return new Response('Expected {"row", "settings"} for a row that is loaded.', { status: 400 })
  const reply = await settings.check(asked.settings)
  return reply ? Response.json(reply) : new Response('The Python side does not answer.', { status: 503 })
}
