// What the page asks of the relay, and the answers that a conversation's components share.
const { useEffect, useSyncExternalStore } = require('react')

const NOTHING = {}

/** Relative, as DSH may be served below a path. */
const address = (path, query = {}) => `api/lifeline/${path}?${new URLSearchParams(query)}`

/** The answer of a row that is off is empty. There is none while DSH or Python is down. */
function ask(path, query, method = 'GET') {
  return fetch(address(path, query), { method })
    .then((response) => (response.ok ? response.json() : response.status === 404 ? NOTHING : undefined))
    .catch(() => {})
}

function tellLanguage(language) {
  for (const path of ['capsules', 'waits']) ask(`${path}/language`, { language }, 'POST')
}

/** The latest answer at one address. However many want a fresh one, one request is under way. */
class Answer {
  value = NOTHING
  #listeners = new Set()
  #ask
  #asking = false
  #wanted = false

  constructor(path, session) {
    this.#ask = () => ask(path, { session })
  }

  subscribe = (listener) => {
    this.#listeners.add(listener)
    return () => this.#listeners.delete(listener)
  }

  refresh = async () => {
    this.#wanted = true
    if (this.#asking) return
    this.#asking = true
    while (this.#wanted) {
      this.#wanted = false
      const value = await this.#ask()
      this.value = value ? { ...value, receivedAt: performance.now() } : { ...this.value, revision: undefined }
      for (const listener of this.#listeners) listener()
    }
    this.#asking = false
  }
}

const answers = new Map()

/** `[answer, refresh]`. It is asked for anew when a component that `needs` it appears. */
function useAnswer(path, session, needs = true) {
  const key = address(path, { session })
  if (!answers.has(key)) answers.set(key, new Answer(path, session))
  const answer = answers.get(key)
  useEffect(() => void (needs && answer.refresh()), [answer, needs])
  return [useSyncExternalStore(answer.subscribe, () => answer.value), answer.refresh]
}

/** Calls `action` over and over while the page is in view. */
function useRepeated(action, ms) {
  useEffect(() => {
    const timer = setInterval(() => document.hidden || action(), ms)
    return () => clearInterval(timer)
  }, [action, ms])
}

module.exports = { address, ask, tellLanguage, useAnswer, useRepeated }
