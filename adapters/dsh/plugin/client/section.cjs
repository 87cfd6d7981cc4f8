// The settings of one row: what Python refused, the fields, and those that are folded away.
const { Fragment, createElement: h, useEffect, useId, useRef } = require('react')
const { Button } = require('@deepseek-ai/dsh-client-ui-primitives')
const { entryOf } = require('./entries.cjs')
const { Field } = require('./field.cjs')

function Section({ t, editor, row, snapshot, report, status, states }) {
  const id = useId()
  const ready = status === 'ready'
  const readOnly = !snapshot.writable
  const field = (state) => {
    const { key, startsGroup } = state.field
    const onEdit = (entry) => editor.edit(row.id, state, entry)
    return h(Fragment, { key }, startsGroup && h('h5', null, t(`group.${startsGroup}`)), h(Field, { t, state, readOnly, onEdit }))
  }
  const reset = () => {
    for (const state of states) if (state.field.resets) editor.edit(row.id, state, entryOf(state.field, state.field.default))
  }
  const folded = states.filter((state) => state.field.folded)
  return h(
    'section',
    { 'aria-labelledby': id },
    h(
      'header',
      null,
      h('div', null, h('h4', { id }, t(`row.${row.id}`)), h('p', null, t(`about.${row.id}`))),
      ready && h(Button, { variant: 'outline', size: 'sm', disabled: readOnly, title: t('resetHelp'), onClick: reset }, t('reset')),
    ),
    report.refusal && h(Refusal, { t, report, effect: ready ? report.refusal.effect : 'failed' }),
    ready && report.unanswered && h('div', { className: 'lifeline-refusal', role: 'alert' }, t('unanswered')),
    !ready && !report.refusal && h('p', { role: 'status' }, t(status, { row: row.id })),
    states.filter((state) => !state.field.folded).map(field),
    ready && h(Fold, { t, states: folded }, folded.map(field)),
  )
}

function Refusal({ t, report: { message, refusal }, effect }) {
  const problems = Object.values(refusal.problems)
  const items = (problems.length > 0 ? problems : [message]).map((problem) => h('li', { key: problem }, problem))
  return h('div', { className: 'lifeline-refusal', role: 'alert' }, t('refused'), h('ul', { lang: 'en' }, items), t(`effect.${effect}`))
}

/** It opens by itself for anything that the user should see, and only the user closes it. */
function Fold({ t, states, children }) {
  const details = useRef()
  const notable = states.filter((state) => state.problem || state.changed || state.inForce !== undefined).length
  useEffect(() => {
    if (notable > 0) details.current.open = true
  }, [notable])
  const labels = states.map(({ field }) => t(`${field.key}.label`)).join(' · ')
  return h('details', { ref: details }, h('summary', null, t('more'), h('span', null, labels)), children)
}

module.exports = { Section }
