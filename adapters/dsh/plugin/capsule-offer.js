// Offers a conversation's capsules to its user: `/capsules`, and what the web UI asks for.
import { randomUUID } from 'node:crypto'
import { addCommand } from './commands.js'
import { notesFolder } from './host.js'
import { running } from './link.js'
import { addRoutes, askAbout, askPatiently, json, refusal, respond } from './routes.js'

const ROUTE = '/api/lifeline/capsules'

export class CapsuleOffer {
  #revision = randomUUID() // changes with each capsule, so that a page can watch without Python
  #ctx
  #rowId
  #catchUp

  /** `catchUp()` sends Python the events so far. */
  constructor(ctx, rowId, catchUp) {
    this.#ctx = ctx
    this.#rowId = rowId
    this.#catchUp = catchUp
  }

  register(guard) {
    addCommand(this.#ctx, guard, 'capsules', ROUTE, ({ id, header }, language) => {
      const question = { type: 'list-capsules', ...this.#about(id), cwd: header.cwd ?? process.cwd(), language }
      return askPatiently(running(), question, this.#catchUp)
    })
    addRoutes(this.#ctx, guard, {
      [`GET ${ROUTE}`]: (query) => this.#list(query),
      [`GET ${ROUTE}/revision`]: () => json({ revision: this.#revision }),
      [`GET ${ROUTE}/content`]: (query) => this.#content(query),
    })
  }

  receive(message) {
    if (message.type === 'capsule-written') this.#revision = randomUUID()
  }

  async #list({ session }) {
    const revision = this.#revision
    const reply = await askAbout({ type: 'describe-capsules', ...this.#about(session) }, this.#catchUp)
    return json(reply && { ...reply, revision })
  }

  async #content({ session, id, form }) {
    const question = { type: 'read-capsule', ...this.#about(session), capsule: id, form }
    let body = Buffer.alloc(0)
    let part
    do {
      part = await askPatiently(running(), { ...question, offset: body.length })
      if (part?.type !== 'content') return refusal(part)
      body = Buffer.concat([body, Buffer.from(part.data, 'base64')])
    } while (body.length < part.size)
    const disposition = part.fileName ? `attachment; filename="${part.fileName}"` : 'inline'
    return respond(body, { 'content-type': part.mediaType, 'content-disposition': disposition })
  }

  /** The folders come from the harness, never from a request. */
  #about(session) {
    const cwd = this.#ctx.get('sessions')?.get(session)?.header.cwd
    return { session, cwd, notesFolder: notesFolder(this.#ctx, this.#rowId) }
  }
}
