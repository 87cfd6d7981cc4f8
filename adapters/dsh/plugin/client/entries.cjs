// An entry is what a field's controls hold: `{on}`, `{text}`, `{models}` or `{text, unit, custom}`.
// These functions turn values into entries and back, by the field's generated description.

const PLAIN = { name: '', size: 1 }

/** `value` may be anything that a hand edit left in the file. */
function entryOf(field, value) {
  if (field.kind === 'switch') return { on: value === true }
  if (field.kind === 'path') return { text: typeof value === 'string' ? value : '' }
  if (field.kind === 'models') return { models: (Array.isArray(value) ? value : []).map(modelOf) }
  if (!Number.isFinite(value)) return { text: '', unit: everydayUnit(field), custom: true }
  const exact = field.units.findLast(({ size }) => value % size === 0) ?? field.units[0] ?? PLAIN
  const custom = !field.presets.includes(value)
  const unit = value === 0 || !custom ? everydayUnit(field) : exact
  return { text: String(value / unit.size), unit, custom }
}

function modelOf(item) {
  const { provider, model } = typeof item === 'string' ? { model: item } : (item ?? {})
  const text = (value) => (typeof value === 'string' ? value : '')
  return { provider: text(provider), model: text(model) }
}

/** A row that was left empty is dropped. */
function readModels(models) {
  const rows = models.map(({ provider, model }) => ({ provider: provider.trim(), model: model.trim() })).filter((row) => row.provider || row.model)
  if (rows.some((row) => !row.model)) return { problem: 'model' }
  return { value: rows.map(({ provider, model }) => (provider ? { provider, model } : { model })) }
}

function isPlainModel(item) {
  return typeof item === 'string' || (item?.model && Object.entries(item).every(([key, value]) => ['provider', 'model'].includes(key) && typeof value === 'string'))
}

function isSame(one, other) {
  return JSON.stringify(one) === JSON.stringify(other)
}

function everydayUnit(field) {
  return field.units[field.presets.length > 0 ? 1 : 2] ?? PLAIN
}

/** Gives `{value}`, or `{problem}` with the name of a phrase and perhaps the `limit` passed. */
function readEntry(field, entry) {
  if (field.kind === 'switch') return { value: entry.on }
  if (field.kind === 'path') return /^[^\0]+$/.test(entry.text.trim()) ? { value: entry.text.trim() } : { problem: 'path' }
  if (field.kind === 'models') return readModels(entry.models)
  const text = entry.text.normalize('NFKC').trim() // a Chinese keyboard types full-width digits
  if (text === '' && field.default === null) return { value: null }
  if (!/^-?(\d+\.?\d*|\.\d+)$/.test(text)) return { problem: 'number' }
  const amount = Number(text) * entry.unit.size
  if (amount < field.minimum) return { problem: 'small', limit: field.minimum }
  if (amount > field.maximum) return { problem: 'large', limit: field.maximum }
  if (entry.unit.size === 1 && !Number.isInteger(amount)) return { problem: 'whole' }
  return { value: Math.round(amount) }
}

/** A limit in its largest unit, rounded down so that what is shown is itself allowed. */
function roughly(field, limit) {
  const unit = field.units.findLast(({ size }) => size <= limit) ?? PLAIN
  return { count: Math.floor(limit / unit.size), unit }
}

/**
 * What each field shows: its draft if it has one, else what is saved, which may change at any time.
 * Gives `{field, entry, value, problem, limit, saved, changed, inactive}` for each.
 */
function fieldStates(fields, savedValues, drafts) {
  const states = new Map()
  for (const field of fields) {
    const saved = savedValues[field.key] === undefined ? field.default : savedValues[field.key]
    const stored = storedState(field, saved)
    const drafted = draftedState(field, saved, drafts[field.key])
    const inactive = states.get(field.inactiveWhile)?.value === true && !stored.problem
    // A field that cannot be reached must not stand in the way of saving.
    const state = drafted && !(inactive && drafted.problem) ? drafted : stored
    states.set(field.key, { field, saved, inactive, changed: state !== stored && !isSame(state.value, saved), ...state })
  }
  return [...states.values()]
}

/** `over` was saved when the draft was made. A draft that changed nothing yields to a new value. */
function draftedState(field, saved, draft) {
  if (!draft) return undefined
  const read = readEntry(field, draft.entry)
  return isSame(read.value, draft.over) && !isSame(saved, draft.over) ? undefined : { entry: draft.entry, ...read }
}

function storedState(field, saved) {
  const entry = entryOf(field, saved)
  const read = readEntry(field, entry)
  if (read.limit !== undefined) return { entry, ...read }
  const sound = !read.problem && (field.kind === 'models' ? Array.isArray(saved) && saved.every(isPlainModel) : field.kind === 'path' || read.value === saved)
  return sound ? { entry, value: saved } : { entry, problem: 'saved' }
}

/** Only changed keys are touched. A default is not written down, unless a lower layer differs. */
function operations(states, inherited) {
  return states
    .filter(({ changed }) => changed)
    .map(({ field: { key, default: fallback }, value }) =>
      isSame(value, fallback) && inherited[key] === undefined ? { op: 'unset', path: [key] } : { op: 'set', path: [key], value },
    )
}

module.exports = { entryOf, fieldStates, operations, roughly }
