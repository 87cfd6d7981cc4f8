// One setting: its label and help, its controls, and what is wrong with its value.
const { createElement: h, useId } = require('react')
const { Switch } = require('@deepseek-ai/dsh-client-ui-primitives')
const { entryOf, roughly } = require('./entries.cjs')
const { Models } = require('./models.cjs')

function Field({ t, state, readOnly, onEdit }) {
  const { field, entry, problem, inactive } = state
  const id = useId()
  const label = t(`${field.key}.label`)
  const disabled = readOnly || inactive
  const shared = { disabled, 'aria-invalid': Boolean(problem), 'aria-describedby': `${id}-help ${id}-problem` }
  const Controls = { switch: Toggle, path: Path, integer: Amount, models: Models }[field.kind]
  return h(
    'div',
    { className: 'lifeline-field', 'data-setting': field.key, 'data-inactive': inactive || undefined },
    h('div', null, h('label', { htmlFor: id }, label), h('p', { id: `${id}-help` }, t(`${field.key}.help`))),
    h('div', { className: 'lifeline-controls' }, h(Controls, { t, id, label, field, entry, shared, onEdit })),
    h('p', { id: `${id}-problem`, className: 'lifeline-problem', role: problem && 'alert' }, problem && explain(t, state)),
  )
}

function Toggle({ label, entry, shared, onEdit }) {
  return h(Switch, { label, checked: entry.on, disabled: shared.disabled, onChange: (on) => onEdit({ on }) })
}

function Path({ id, entry, shared, onEdit }) {
  const onChange = ({ target }) => onEdit({ text: target.value })
  return h('input', { ...shared, id, className: 'lifeline-path', value: entry.text, spellCheck: false, autoComplete: 'off', onChange })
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

function explain(t, { field, problem, limit, saved }) {
  const shownLimit = limit === undefined ? '' : quantity(t, roughly(field, limit))
  return t(`problem.${problem}`, { limit: shownLimit, value: JSON.stringify(saved).slice(0, 60) })
}

module.exports = { Field }
