// One setting: its label and help, its controls, and what there is to say about its value.
const { createElement: h, useId } = require('react')
const { Button, Switch } = require('@deepseek-ai/dsh-client-ui-primitives')
const { entryOf, roughly } = require('./entries.cjs')
const { List } = require('./list.cjs')

const LONGEST_QUOTE = 80
const PASSWORD = /:\/\/.*(@|password=).*/ // in a URL

function Field({ t, state, readOnly, onEdit }) {
  const { field, entry, problem, inactive, changed, inForce } = state
  const id = useId()
  const label = t(`${field.key}.label`)
  const disabled = readOnly || inactive
  const shared = { disabled, 'aria-invalid': Boolean(problem), 'aria-describedby': `${id}-help ${id}-problem` }
  const Controls = { switch: Toggle, path: Text, address: Text, integer: Amount, list: List }[field.kind]
  // DSH's switch takes no id for a label to point at.
  const labelling = field.kind === 'switch' ? { onClick: () => disabled || onEdit({ on: !entry.on }) } : { htmlFor: id }
  const note = (phrase, value) => h('p', { className: 'lifeline-note', role: 'note' }, t(phrase, { value: describe(t, field, value) }))
  return h(
    'div',
    { className: 'lifeline-field', 'data-setting': field.key, 'data-kind': field.kind, 'data-inactive': inactive || undefined, 'data-blocking': state.blocking || undefined },
    h('div', null, h('label', labelling, label), changed && h('small', null, t('unsaved')), h('p', { id: `${id}-help` }, t(`${field.key}.help`))),
    h('div', { className: 'lifeline-controls' }, h(Controls, { t, id, label, field, entry, shared, onEdit })),
    h('p', { id: `${id}-problem`, className: 'lifeline-note lifeline-error', role: problem && 'alert' }, problem && explain(t, state)),
    state.mendable && h(Button, { variant: 'outline', size: 'sm', disabled, onClick: () => onEdit(entry) }, t('mend')),
    state.overtaken && note('overtaken', state.saved),
    inForce !== undefined && note('inForce', inForce),
  )
}

function Toggle({ label, entry, shared, onEdit }) {
  return h(Switch, { label, checked: entry.on, disabled: shared.disabled, onChange: (on) => onEdit({ on }) })
}

function Text({ t, id, field, entry, shared, onEdit }) {
  return h('input', {
    ...shared,
    id,
    className: 'lifeline-text',
    'data-private': PASSWORD.test(entry.text) || undefined,
    placeholder: field.default === null ? t(`example.${field.key}`) : undefined,
    value: entry.text,
    spellCheck: false,
    autoComplete: 'off',
    onChange: ({ target }) => onEdit({ text: target.value }),
  })
}

function Amount({ t, id, label, field, entry, shared, onEdit }) {
  const hasPresets = field.presets.length > 0
  const presets = () =>
    h(
      'select',
      {
        ...shared,
        id,
        'aria-invalid': false,
        value: entry.custom ? 'custom' : Number(entry.text) * entry.unit.size,
        onChange: ({ target: { value } }) => onEdit(value === 'custom' ? { ...entry, custom: true } : entryOf(field, Number(value))),
      },
      field.presets.map((value) => {
        const { text, unit } = entryOf(field, value)
        return h('option', { key: value, value }, quantity(t, { count: Number(text), unit }))
      }),
      h('option', { value: 'custom' }, t('custom')),
    )
  const number = () =>
    h('input', {
      ...shared,
      ...(hasPresets ? { 'aria-label': t('customOf', { label }) } : { id }),
      inputMode: 'decimal',
      autoComplete: 'off',
      placeholder: field.default === null ? t('unset') : undefined,
      value: entry.text,
      onChange: ({ target }) => onEdit({ ...entry, text: target.value }),
    })
  const units = () =>
    h(
      'select',
      {
        disabled: shared.disabled,
        'aria-label': t('unitOf', { label }),
        value: entry.unit.name,
        onChange: ({ target }) => onEdit({ ...entry, unit: field.units[target.selectedIndex] }),
      },
      field.units.map(({ name }) => h('option', { key: name, value: name }, t(`unit.${name}`))),
    )
  return h('span', null, hasPresets && presets(), entry.custom && number(), entry.custom && field.units.length > 0 && units())
}

function quantity(t, { count, unit }) {
  if (count === 1 && unit.name === 'seconds') return t('one.seconds')
  return unit.name ? `${count} ${t(`unit.${unit.name}`)}` : String(count)
}

function explain(t, { field, problem, limit, saved, draft }) {
  const shownLimit = limit === undefined ? '' : quantity(t, roughly(field, limit))
  return t(`problem.${problem}`, { limit: shownLimit, value: quote(saved), message: draft?.refusal })
}

function describe(t, field, value) {
  if (typeof value === 'boolean') return t(value ? 'on' : 'off')
  if (value === null || value.length === 0) return t(field.kind === 'integer' ? 'unset' : 'none')
  if (field.kind !== 'integer' || !Number.isFinite(value)) return quote(value)
  const { text, unit } = entryOf(field, value)
  return quantity(t, { count: Number(text), unit })
}

function quote(value) {
  const text = JSON.stringify(value).replace(PASSWORD, '://…')
  return text.length > LONGEST_QUOTE ? `${text.slice(0, LONGEST_QUOTE)}…` : text
}

module.exports = { Field }
