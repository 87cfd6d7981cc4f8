// What each field shows: its draft if it has one, else what is saved, which may change at any time.
// A draft is `{entry, over, refusal}`: `over` was saved when it was begun, and `refusal` is Python's.
const { entryOf, readEntry } = require('./entries.cjs')

function isSame(one, other) {
  return JSON.stringify(one) === JSON.stringify(other)
}

/**
 * Gives `{field, entry, value, problem, limit, saved, draft, changed, blocking, overtaken, inactive}` for
 * each field, and `inForce` where that is not what is saved. `report` is the row's, from the relay.
 */
function fieldStates(fields, savedValues, drafts, { refusal, accepted }) {
  const applied = refusal && (refusal.inForce ?? accepted)
  const states = new Map()
  for (const field of fields) {
    const valueIn = (values) => (values[field.key] === undefined ? field.default : values[field.key])
    const saved = valueIn(savedValues)
    const stored = storedState(field, saved, refusal?.problems[field.key])
    const drafted = draftedState(field, saved, drafts[field.key])
    const inactive = states.get(field.inactiveWhile)?.value === true && !stored.problem
    const changed = Boolean(drafted) && !isSame(drafted.value, saved) && !(inactive && drafted.problem)
    // A field that cannot be reached must not stand in the way of saving, and neither must a hand edit.
    const shown = changed || (drafted && !drafted.problem && !stored.problem) ? drafted : stored
    states.set(field.key, {
      ...shown,
      field,
      saved,
      inactive,
      changed,
      blocking: changed && Boolean(drafted.problem),
      overtaken: changed && !isSame(drafted.draft.over, saved),
      inForce: applied && !isSame(valueIn(applied), saved) ? valueIn(applied) : undefined,
    })
  }
  return [...states.values()]
}

/** A draft that changed nothing yields to a new value. */
function draftedState(field, saved, draft) {
  if (!draft) return undefined
  const read = readEntry(field, draft.entry)
  if (isSame(read.value, draft.over) && !isSame(saved, draft.over)) return undefined
  return { entry: draft.entry, draft, ...read, ...(draft.refusal && { problem: 'refused' }) }
}

/** A refused value is shown as near as the controls can, and `mendable` if that is another value. */
function storedState(field, saved, isRefused) {
  const entry = entryOf(field, saved)
  if (!isRefused) return { entry, value: saved }
  if (entry.items) entry.items = entry.items.map(({ cells }) => ({ cells }))
  const { value, problem, limit } = readEntry(field, entry)
  if (limit !== undefined) return { entry, problem, limit }
  return { entry, problem: field.mayBeSecret ? 'savedSecret' : 'saved', mendable: !problem && !isSame(value, saved) }
}

/** A default is not written down, unless a lower layer differs. */
function operations(changed, inherited) {
  return changed.map(({ field: { key, default: fallback }, value }) =>
    isSame(value, fallback) && inherited[key] === undefined ? { op: 'unset', path: [key] } : { op: 'set', path: [key], value },
  )
}

module.exports = { fieldStates, operations }
