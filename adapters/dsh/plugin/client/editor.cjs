// The card's state: drafts, what the relay reports, and saving. It outlives the card, so a draft
// is still there after a visit to another page.
const { rows } = require('./card.json')
const { fieldStates, operations } = require('./field-states.cjs')

const PATH = 'api/lifeline/settings'
const ANSWER_MS = 20_000

class Editor {
  #forms
  #listeners = new Set()
  #drafts = Object.fromEntries(rows.map(({ id }) => [id, {}]))
  #report
  #asked = 0
  #outcome // of the last save: `{status, saved, refused}`
  view = { sections: [], states: [] }

  constructor(configForms) {
    this.#forms = new Map(rows.map(({ id }) => [id, configForms.get(id)]))
  }

  subscribe = (listener) => {
    const stops = [...this.#forms.values()].map((form) => form.subscribe(this.refresh))
    this.#listeners.add(listener)
    this.refresh()
    return () => {
      this.#listeners.delete(listener)
      for (const stop of stops) stop()
    }
  }

  /** Shows what is saved at once, and what became of it as soon as the relay has said. */
  refresh = () => {
    this.#show()
    const asked = ++this.#asked
    return ask(PATH).then((report) => {
      if (asked === this.#asked || !this.#report) this.#report = report ?? { ...this.#report, lost: true }
      this.#show()
    })
  }

  edit(rowId, { field, saved, changed, draft }, entry) {
    this.#drafts[rowId][field.key] = { entry, over: changed ? draft.over : saved }
    this.#edited()
  }

  discard() {
    for (const { id } of rows) this.#drafts[id] = {}
    this.#edited()
  }

  /** Nothing is written unless Python accepts every change. DSH then writes each row by itself. */
  async save() {
    const changes = this.view.sections
      .map(({ row, snapshot, states }) => ({ id: row.id, snapshot, changed: states.filter((state) => state.changed) }))
      .filter(({ changed }) => changed.length > 0)
    this.#finish({ status: 'saving' })
    const replies = await Promise.all(changes.map(check))
    if (!replies.every(Boolean)) return this.#finish({ status: 'unchecked' })
    if (replies.some((reply) => reply.type === 'error')) return this.#finish({ status: 'refused' })
    const [saved, refused] = [[], []]
    for (const change of changes) ((await this.#write(change)) ? saved : refused).push(change.id)
    await this.refresh()
    this.#finish({ status: refused.length === 0 ? 'saved' : saved.length === 0 ? 'refused' : 'partly', saved, refused })
  }

  async #write({ id, snapshot, changed }) {
    // The revision keeps it from replacing a value that the user has not been shown.
    const written = await this.#forms.get(id).mutate(operations(changed, snapshot.base ?? {}), snapshot.revision).catch(() => false)
    // The drafts stay, so that the controls keep their form and the focus, and what was typed meanwhile.
    for (const { field, value } of written ? changed : []) {
      const draft = this.#drafts[id][field.key]
      if (draft) draft.over = value
    }
    return written
  }

  #edited() {
    this.#finish(this.#outcome?.status === 'saving' ? this.#outcome : undefined)
  }

  #finish(outcome) {
    this.#outcome = outcome
    this.#show()
  }

  #show() {
    const sections = rows.map((row) => this.#section(row))
    const states = sections.flatMap((section) => section.states)
    this.view = { sections, states, outcome: this.#outcome, profile: this.#report?.profile }
    if (states.some((state) => state.changed)) window.addEventListener('beforeunload', warn)
    else window.removeEventListener('beforeunload', warn)
    for (const listener of this.#listeners) listener()
  }

  #section(row) {
    const snapshot = this.#forms.get(row.id).getSnapshot()
    const known = this.#report?.rows
    const report = { ...known?.[row.id], ...(this.#report?.lost && { unanswered: true }) }
    // DSH does not tell an open page that a row has failed, so its snapshot may be out of date.
    const ready = snapshot.status === 'ready' && this.#report && (!known || report.active)
    const status = ready ? 'ready' : snapshot.status === 'loading' || !this.#report ? 'loading' : 'unavailable'
    return { row, snapshot, report, status, states: ready ? fieldStates(row.fields, snapshot.value, this.#drafts[row.id], report) : [] }
  }
}

/** Gives Python's reply, and marks the drafts that it refuses. */
async function check({ id, changed }) {
  const settings = Object.fromEntries(changed.map(({ field, value }) => [field.key, value]))
  const reply = await ask(`${PATH}/check`, { method: 'POST', body: JSON.stringify({ row: id, settings }) })
  for (const { field, draft } of changed) draft.refusal = reply?.refusal?.problems[field.key]
  return reply
}

function ask(url, options) {
  return fetch(url, { ...options, signal: AbortSignal.timeout(ANSWER_MS) })
    .then((response) => (response.ok ? response.json() : undefined))
    .catch(() => {})
}

function warn(event) {
  event.preventDefault()
}

module.exports = { Editor }
