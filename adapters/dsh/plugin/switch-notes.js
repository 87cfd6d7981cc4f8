// Tells in the conversation that a turn uses a fallback. The notes are logged as the results of a
// command, since that is the one free text that DSH shows and keeps out of the model's messages.
import { randomUUID } from 'node:crypto'

export class SwitchNotes {
  #used = new Map() // by session id: the names of its turn's fallbacks

  using(session, { provider, model }) {
    const name = `${provider}/${model}`
    const used = this.#used.get(session.id) ?? new Set()
    if (!used.has(name)) note(session, `Falling back to ${name}`)
    this.#used.set(session.id, used.add(name))
  }

  /** The web UI folds away what is inside a finished turn. A listener of the log cannot append to it. */
  turnEnded(session, guard) {
    const used = this.#used.get(session.id)
    if (used) queueMicrotask(guard.wrap(() => note(session, `This turn fell back to ${[...used].join(', ')}`)))
    this.forget(session)
  }

  forget(session) {
    this.#used.delete(session.id)
  }
}

function note(session, text) {
  const commandId = randomUUID()
  session.append('command/run', { commandId, name: 'fallback', source: { kind: 'user' } })
  session.append('command/done', { commandId, kind: 'success', text })
}
