// Sends each try to the model that Python chooses, and keeps the user's own choice in force.
//
// DSH proposes for each request what the last one used, and its web UI shows that as the session's
// model. So a switch is undone here before each request, and the choice is put on record for later.
import { running } from './link.js'
import { untilAborted } from './recovery.js'
import { SwitchNotes } from './switch-notes.js'

const SELECTION = 'model/selection'

// By session id: `{chosen, used}`. It outlives a reload of the row.
const switched = new Map()

export class Routing {
  /** The setting: `{provider?, model}` in order. */
  fallbacks = []
  #troubled = new Set()
  #notes = new SwitchNotes()
  #row
  #isRecording = false

  constructor(row) {
    this.#row = row
  }

  seen(session, event) {
    if (event.type === SELECTION && !this.#isRecording) switched.delete(session.id)
    if (event.type === 'turn/end') this.#notes.turnEnded(session, this.#row.guard)
  }

  forget(session) {
    this.#notes.forget(session)
    switched.delete(session.id)
  }

  /** `proposed` with any switch of ours undone. A subagent may have taken over its parent's. */
  chosen(session, proposed) {
    const inherited = session.requestHeader() ? undefined : switched.get(session.header.parentSession)
    const last = switched.get(session.id) ?? inherited
    return last && isSame(last.used, proposed) ? last.chosen : proposed
  }

  /** The call to make. `request(python)` names the step's request. A healthy model needs no question. */
  async route(session, chosen, request, signal) {
    let used = chosen
    if (this.fallbacks.length > 0 && this.#troubled.has(keyOf(chosen))) {
      const question = { type: 'choose-route', session: session.id, ...(await this.#about(chosen, signal)) }
      const python = running()
      const asked = python.ask({ ...question, request: request(python) }).catch(() => {})
      const answer = await untilAborted(signal, (done) => void asked.then(done))
      if (answer?.route && !isSame(answer.route, chosen)) used = answer.route // other settings may not suit it
      if (answer?.down === false) this.#troubled.delete(keyOf(chosen))
    }
    if (used === chosen) switched.delete(session.id)
    else this.#keep(session, chosen, used)
    return used
  }

  /** What a `request-failed` says in addition, for a step whose own model is `chosen`. */
  async failed(chosen, signal) {
    if (!chosen || this.fallbacks.length === 0) return {}
    this.#troubled.add(keyOf(chosen))
    return this.#about(chosen, signal)
  }

  /** A model that DSH does not know would end the turn before any request is made. */
  async #about({ provider, model }, signal) {
    const unusable = {}
    for (const [place, each] of this.fallbacks.entries()) {
      try {
        await this.#row.ctx.get('llm').prepareCall({ provider: each.provider ?? provider, model: each.model }, signal)
      } catch (error) {
        if (!signal.aborted) unusable[place] = String(error?.message ?? error)
      }
    }
    return { chosen: { provider, model }, unusable }
  }

  #keep(session, chosen, used) {
    switched.set(session.id, { chosen, used })
    this.#notes.using(session, used)
    const state = this.#row.ctx.get('sessionProjections')?.stateOf(session, 'modelSelection')
    if (state?.pending !== null) return // the profile has no choice of model, or one is on record
    const { provider, model, reasoningEffort } = chosen
    this.#isRecording = true
    try {
      session.append(SELECTION, { provider, model, ...(reasoningEffort && { reasoningEffort }) })
    } finally {
      this.#isRecording = false
    }
  }
}

function keyOf({ provider, model }) {
  return JSON.stringify([provider, model])
}

function isSame(one, other) {
  return keyOf(one) === keyOf(other)
}
