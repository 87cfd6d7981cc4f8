// The controls of a list: one line of inputs for each item.
const { createElement: h, useLayoutEffect, useRef } = require('react')
const { Button } = require('@deepseek-ai/dsh-client-ui-primitives')
const { cellsOf } = require('./entries.cjs')

function List({ t, label, field, entry: { items }, shared, onEdit }) {
  const root = useRef()
  const justAdded = useRef(false)
  useLayoutEffect(() => {
    if (justAdded.current) root.current.querySelector('li:last-child input').focus()
    justAdded.current = false
  }, [items.length])
  const change = (place, count, ...others) => onEdit({ items: [...items.slice(0, place), ...others, ...items.slice(place + count)] })
  const button = (text, onClick, more) => h(Button, { variant: 'outline', size: 'sm', disabled: shared.disabled, onClick, ...more }, text)

  const line = (item, place) => {
    const name = t(`${field.key}.item`, { number: place + 1 })
    const cell = ({ key, choices }) => {
      const alone = field.columns.length === 1
      const props = {
        ...shared,
        key,
        'data-column': key,
        'aria-invalid': undefined, // the message below gives the item's number
        'aria-label': alone ? name : t('cellOf', { item: name, column: t(`column.${key}`) }),
        value: item.cells[key],
        onChange: ({ target }) => change(place, 1, { cells: { ...item.cells, [key]: target.value } }),
      }
      if (choices) return h('select', props, choices.map((value) => h('option', { key: value, value }, t(`choice.${value}`))))
      return h('input', { ...props, placeholder: t(`example.${alone ? field.key : key}`), spellCheck: false, autoComplete: 'off' })
    }
    const up = () => place > 0 && change(place - 1, 2, item, items[place - 1])
    const remove = () => {
      change(place, 1)
      root.current.lastChild.focus()
    }
    return h(
      'li',
      { key: place },
      field.columns.map(cell),
      field.ordered && button(t('up'), up, { 'aria-label': t('upOf', { item: name }), disabled: shared.disabled || place === 0 }),
      button(t('remove'), remove, { 'aria-label': t('removeOf', { item: name }) }),
    )
  }
  const add = () => {
    justAdded.current = true
    change(items.length, 0, { cells: cellsOf(field, '') })
  }
  return h('div', { ref: root, className: 'lifeline-list' }, h('ol', { 'aria-label': label }, items.map(line)), button(t(`${field.key}.add`), add))
}

module.exports = { List }
