// The settings card: a form for each row, saved through DSH's own settings service.
const { Fragment, createElement: h, useId, useState, useSyncExternalStore } = require('react')
const { Button } = require('@deepseek-ai/dsh-client-ui-primitives')
const styles = require('./card.css')
const { rows } = require('./card.json')
const { entryOf, fieldStates, operations } = require('./entries.cjs')
const { Field } = require('./field.cjs')

function cardFor(configForms) {
  const sections = rows.map((row) => {
    const form = configForms.get(row.id)
    return { key: row.id, row, form, subscribe: (listener) => form.subscribe(listener) }
  })
  return ({ t }) =>
    h('div', { className: 'lifeline-card' }, h('style', null, styles), sections.map((section) => h(Section, { ...section, t })))
}

function Section({ t, row, form, subscribe }) {
  const snapshot = useSyncExternalStore(subscribe, () => form.getSnapshot())
  const id = useId()
  const body =
    snapshot.status === 'ready'
      ? h(RowForm, { t, row, form, snapshot })
      : h('p', { role: 'status' }, t(snapshot.status === 'loading' ? 'loading' : 'unavailable', { row: row.id }))
  return h('section', { 'aria-labelledby': id }, h('h4', { id }, t(`row.${row.id}`)), body)
}

function RowForm({ t, row, form, snapshot }) {
  const [drafts, setDrafts] = useState({})
  const [outcome, setOutcome] = useState() // of the last save: saving, saved or refused
  const states = fieldStates(row.fields, snapshot.value, drafts)
  const changed = states.some((state) => state.changed)
  const invalid = states.some((state) => state.problem)
  const readOnly = !snapshot.writable
  const canSave = changed && !invalid && !readOnly && outcome !== 'saving'

  function edit({ field, saved }, entry) {
    setDrafts((earlier) => ({ ...earlier, [field.key]: { entry, over: saved } }))
    setOutcome((last) => (last === 'saving' ? last : undefined))
  }

  async function save(event) {
    event.preventDefault()
    event.currentTarget.querySelector('input[aria-invalid=true]')?.focus()
    if (!canSave) return
    setOutcome('saving')
    const accepted = await form.mutate(operations(states, snapshot.base ?? {})).catch(() => false)
    // What was typed while saving stays a draft.
    if (accepted) setDrafts((now) => Object.fromEntries(Object.entries(now).filter(([key, draft]) => draft !== drafts[key])))
    setOutcome(accepted ? 'saved' : 'refused')
  }

  function status() {
    if (readOnly) return 'readOnly'
    if (invalid) return 'invalid'
    return changed && (outcome ?? 'saved') === 'saved' ? 'changed' : outcome
  }

  const reset = () => states.forEach((state) => edit(state, entryOf(state.field, state.field.default)))
  const fields = states.map((state) => {
    const { key, startsGroup } = state.field
    const onEdit = (entry) => edit(state, entry)
    return h(Fragment, { key }, startsGroup && h('h5', null, t(`group.${startsGroup}`)), h(Field, { t, state, readOnly, onEdit }))
  })
  return h(
    'form',
    { onSubmit: save },
    fields,
    row.elsewhere.length > 0 && h('p', { className: 'lifeline-note' }, t('elsewhere', { keys: row.elsewhere.join(', ') })),
    h(
      'footer',
      null,
      // Not `disabled`, which would drop the keyboard's focus after each save.
      h(Button, { type: 'submit', variant: 'primary', size: 'sm', 'aria-disabled': !canSave }, t('save')),
      h(Button, { variant: 'outline', size: 'sm', disabled: readOnly, onClick: reset }, t('reset')),
      h('p', { role: 'status', 'data-status': status() }, status() && t(`status.${status()}`)),
    ),
  )
}

module.exports = { cardFor }
