// Carries a row's settings to Python, which alone knows their defaults and ranges.
import Schema from '@deepseek-ai/schemastery'
import { installed, tellUser } from './installed.js'
import { wake, within } from './link.js'

const VERDICT_AT_LOAD_MS = 5000

const loadedBefore = new Set()

export function configSchema(rowId) {
  const field = () => Schema.any().volatile?.() ?? Schema.any()
  return Schema.object(Object.fromEntries(installed.settings[rowId].map(({ key }) => [key, field()])))
}

export class RowSettings {
  #guard
  #rowId
  #config
  #python
  #accepted
  #verdict
  #loading = true
  #onConfigured

  constructor(guard, rowId, config, onConfigured) {
    this.#guard = guard
    this.#rowId = rowId
    this.#config = config ?? {}
    this.#onConfigured = onConfigured
    guard.wrap(() => guard.on('loader/volatile-update', () => (this.#python ? this.#send(this.#current()) : wake())))()
  }

  /** A new Python side starts from the last settings that were accepted. */
  started(python) {
    this.#python = python
    const current = this.#current()
    if (this.#accepted && JSON.stringify(this.#accepted) !== JSON.stringify(current)) this.#send(this.#accepted)
    this.#verdict = this.#send(current)
  }

  /** Fails the row for a bad setting. With no settings, the boot need not wait for Python. */
  async load(hasVariable = false) {
    const hasSettings = hasVariable || this.#guard.wrap(() => Object.keys(this.#current()).length > 0)()
    if (hasSettings) wake()
    const judged = hasSettings && (await within(VERDICT_AT_LOAD_MS, this.#verdict))
    this.#loading = false
    const refusal = judged && (await this.#verdict)
    // DSH prints the error of a row that fails at boot, but not of one that it loads anew.
    if (refusal && loadedBefore.has(this.#rowId)) tellUser(`warning: ${this.#rowId}: ${refusal}; the row is off`)
    loadedBefore.add(this.#rowId)
    if (refusal) throw new Error(`dsh-lifeline: ${this.#rowId}: ${refusal}`)
  }

  #current() {
    const values = Object.entries(this.#config).map(([key, field]) => [key, field?.get ? field.get() : field])
    // JSON would turn .inf and .nan into null, which means "unset".
    const exact = (value) => (typeof value === 'number' && !Number.isFinite(value) ? String(value) : value)
    return Object.fromEntries(values.filter(([, value]) => value !== undefined).map(([key, value]) => [key, exact(value)]))
  }

  #send(settings) {
    return this.#guard.wrap(() => this.#configure(settings))()
  }

  async #configure(settings) {
    const python = this.#python
    const reply = await python.ask({ type: 'configure', row: this.#rowId, settings }).catch(() => {})
    if (reply?.type === 'configured') {
      this.#accepted = settings
      this.#onConfigured(python, reply)
    } else if (reply?.type === 'error') {
      const effect = this.#accepted ? 'the earlier settings stay in force' : 'the row is off'
      if (!this.#loading) tellUser(`warning: ${this.#rowId}: ${reply.message}; ${effect}`)
      return reply.message
    }
  }
}
