// An entry is what a field's controls hold: `{on}`, `{text}`, `{items}` or `{text, unit, custom}`.
// These functions turn values into entries and back, by the field's generated description.

const PLAIN = { name: '', size: 1 }
const THOUSANDS = /^-?[1-9]\d{0,2}(\.\d{3})+$/ // how much of the world writes 1000

/** `value` may be anything that a hand edit left in the file. */
function entryOf(field, value) {
  if (field.kind === 'switch') return { on: value === true }
  if (field.kind === 'path' || field.kind === 'address') return { text: typeof value === 'string' ? value : '' }
  if (field.kind === 'list') return { items: [value ?? []].flat().map((item) => ({ cells: cellsOf(field, item), stored: item })) }
  if (!Number.isFinite(value)) return { text: '', unit: everydayUnit(field), custom: true }
  const exact = field.units.findLast(({ size }) => value % size === 0) ?? field.units[0] ?? PLAIN
  const custom = !field.presets.includes(value)
  const unit = value === 0 || !custom ? everydayUnit(field) : exact
  return { text: String(value / unit.size), unit, custom }
}

function everydayUnit(field) {
  return field.units[field.presets.length > 0 ? 1 : 2] ?? PLAIN
}

/** The text of each column. An item that is not a mapping fills the main one. */
function cellsOf({ columns }, item) {
  const text = (value) => (typeof value === 'object' ? JSON.stringify(value) : String(value))
  const cell = ({ key, main, choices }) => {
    const value = typeof item === 'object' && columns.length > 1 ? item?.[key] : main ? item : undefined
    if (choices) return choices.includes(value) ? value : choices[0]
    return [value ?? []].flat().map(text).join(', ')
  }
  return Object.fromEntries(columns.map((column) => [column.key, cell(column)]))
}

/** Gives `{value}`, or `{problem}` with the name of a phrase and perhaps the `limit` passed. */
function readEntry(field, entry) {
  if (field.kind === 'switch') return { value: entry.on }
  if (field.kind === 'path') return entry.text.trim() ? { value: entry.text.trim() } : { problem: 'path' }
  if (field.kind === 'address') return { value: entry.text.trim() || null }
  return field.kind === 'list' ? readList(field, entry) : readAmount(field, entry)
}

function readAmount(field, entry) {
  const text = halfWidth(entry.text).trim()
  if (text === '' && field.default === null) return { value: null }
  if (THOUSANDS.test(text) || /\d[, ]\d/.test(text)) return { problem: 'separator' }
  if (!/^-?(\d+\.?\d*|\.\d+)$/.test(text)) return { problem: 'number' }
  const amount = Number(text) * entry.unit.size
  if (amount < field.minimum) return { problem: 'small', limit: field.minimum }
  if (amount > field.maximum) return { problem: 'large', limit: field.maximum }
  if (entry.unit.size === 1 && text.includes('.')) return { problem: 'whole' }
  return { value: Math.round(amount) }
}

/** An item that was not touched stays as it is stored, and one that was left empty is dropped. */
function readList({ columns }, { items }) {
  const values = []
  for (const { cells, stored } of items) {
    const filled = columns.filter(({ key }) => cells[key].trim())
    if (stored !== undefined) values.push(stored)
    else if (filled.every(({ choices }) => choices)) continue
    else if (columns.some((column) => column.main && !filled.includes(column))) return { problem: 'model' }
    else if (columns.length === 1) values.push(readCell(columns[0], cells))
    else values.push(Object.fromEntries(filled.map((column) => [column.key, readCell(column, cells)])))
  }
  return { value: values }
}

/** What is not a number is passed on as text, for Python to refuse. */
function readCell({ key, several, numeric }, cells) {
  const text = cells[key].trim()
  if (!several && !numeric) return text
  const words = several ? halfWidth(text).match(/[^\s,、]+/g) : [halfWidth(text)]
  const values = (words ?? []).map((word) => (numeric && /^\d+$/.test(word) ? Number(word) : word))
  return values.length === 1 ? values[0] : values
}

/** A Chinese keyboard types full-width digits and commas. */
function halfWidth(text) {
  return text.replace(/[！-～]/g, (character) => character.normalize('NFKC'))
}

/** A limit in its largest unit, rounded down so that what is shown is itself allowed. */
function roughly(field, limit) {
  const unit = field.units.findLast(({ size }) => size <= limit) ?? PLAIN
  return { count: Math.floor(limit / unit.size), unit }
}

module.exports = { cellsOf, entryOf, readEntry, roughly }
