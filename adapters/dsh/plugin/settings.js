// Carries a row's settings to Python, which alone knows their defaults and ranges.
import Schema from '@deepseek-ai/schemastery'
import { installed, tellUser } from './installed.js'
import { running, wake, within } from './link.js'

const VERDICT_AT_LOAD_MS = 5000
const EFFECTS = {
  off: 'the row is off',
  unchanged: 'the earlier settings stay in force',
  stricter: 'capsules hold only what both these and the earlier settings allow',
  paused: 'no capsule is written until this is corrected',
}

const loadedBefore = new Set()

/** The latest `RowSettings` of each row, kept also when the row has failed. */
export const settingsOfRows = new Map()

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
  #malformed
  #verdict
  #loading = true
  #onConfigured

  constructor(guard, rowId, config, onConfigured) {
    this.#guard = guard
    this.#rowId = rowId
    this.#config = config ?? {}
    this.#onConfigured = onConfigured
    settingsOfRows.set(rowId, this)
    guard.wrap(() => {
      guard.on('loader/volatile-update', () => this.#changed())
      guard.on('loader/partial-dispose', ({ options }) => options.id === rowId && this.#reloading(options.config))
    })()
  }

  get broken() {
    return this.#guard.signal.aborted
  }

  /** A new Python side gets the last accepted settings and then any refused ones, before any event. */
  started(python) {
    this.#python = python
    const current = this.#current()
    if (this.#accepted && JSON.stringify(this.#accepted) !== JSON.stringify(current)) this.#send(this.#accepted)
    this.#send(current)
  }

  /** Fails the row for a bad setting. With no settings, the boot need not wait for Python. */
  async load(hasVariable = false) {
    const hasSettings = hasVariable || this.#guard.wrap(() => Object.keys(this.#current()).length > 0)()
    if (hasSettings) wake()
    else this.#accepted ??= {}
    const judged = hasSettings && (await within(VERDICT_AT_LOAD_MS, this.#verdict))
    this.#loading = false
    const refusal = judged && (await this.#verdict)?.message
    // DSH prints the error of a row that fails at boot, but not of one that it loads anew.
    if (refusal && loadedBefore.has(this.#rowId)) tellUser(`warning: ${this.#rowId}: ${refusal}; ${EFFECTS.off}`)
    loadedBefore.add(this.#rowId)
    if (refusal) throw new Error(`dsh-lifeline: ${this.#rowId}: ${refusal}`)
  }

  /** Python's `error` for the present settings, if it gave one, and the last that it accepted. */
  async report() {
    const reply = await this.#verdict
    return { unanswered: Boolean(this.#python) && !reply, message: reply?.message, refusal: reply?.refusal, accepted: this.#accepted }
  }

  /** Python's reply to settings that are not to be applied, or nothing if it does not answer. */
  check(settings) {
    return running().ask({ type: 'configure', row: this.#rowId, settings, checkOnly: true }).catch(() => {})
  }

  #changed() {
    if (this.#python) this.#send(this.#current())
    else wake()
  }

  /** For a `config` that is not a mapping, DSH says nothing and leaves the row running as it was. */
  #reloading(config) {
    if (typeof (config ?? {}) === 'object' && !Array.isArray(config)) return
    this.#malformed = config
    this.#changed()
  }

  #current() {
    if (this.#malformed !== undefined) return this.#malformed
    const values = Object.entries(this.#config).map(([key, field]) => [key, field?.get ? field.get() : field])
    // JSON would turn .inf and .nan into null, which means "unset".
    const exact = (value) => (typeof value === 'number' && !Number.isFinite(value) ? String(value) : value)
    return Object.fromEntries(values.filter(([, value]) => value !== undefined).map(([key, value]) => [key, exact(value)]))
  }

  #send(settings) {
    this.#verdict = this.#guard.wrap(() => this.#configure(settings))()
  }

  async #configure(settings) {
    const python = this.#python
    const reply = await python.ask({ type: 'configure', row: this.#rowId, settings }).catch(() => {})
    if (reply?.type === 'configured') {
      this.#accepted = settings
      this.#onConfigured(python, reply)
    } else if (reply?.type === 'error' && !this.#loading) {
      tellUser(`warning: ${this.#rowId}: ${reply.message}; ${EFFECTS[reply.refusal?.effect ?? 'unchanged']}`)
    }
    return reply
  }
}
