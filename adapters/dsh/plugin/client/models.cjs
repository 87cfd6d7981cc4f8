// The controls of an ordered list of models.
const { createElement: h } = require('react')
const { Button } = require('@deepseek-ai/dsh-client-ui-primitives')

function Models({ t, id, label, entry: { models }, shared, onEdit }) {
  const change = (place, count, ...others) => onEdit({ models: [...models.slice(0, place), ...others, ...models.slice(place + count)] })
  const button = (name, number, onClick, disabled = false) =>
    h(Button, { variant: 'outline', size: 'sm', disabled: shared.disabled || disabled, 'aria-label': t(`models.${name}Of`, { number }), onClick }, t(`models.${name}`))
  const row = (model, place) => {
    const number = place + 1
    const input = (key) =>
      h('input', {
        ...shared,
        'aria-invalid': shared['aria-invalid'] && key === 'model' && !model.model.trim(),
        'aria-label': t(`models.${key}Of`, { number }),
        placeholder: t(`models.${key}`),
        value: model[key],
        spellCheck: false,
        autoComplete: 'off',
        onChange: ({ target }) => change(place, 1, { ...model, [key]: target.value }),
      })
    const up = () => change(place - 1, 2, model, models[place - 1])
    return h('li', { key: place }, input('provider'), input('model'), button('up', number, up, place === 0), button('remove', number, () => change(place, 1)))
  }
  const add = () => change(models.length, 0, { provider: '', model: '' })
  return h(
    'div',
    { className: 'lifeline-models' },
    h('ol', { 'aria-label': label }, models.map(row)),
    h(Button, { id, variant: 'outline', size: 'sm', disabled: shared.disabled, 'aria-label': t('models.add'), onClick: add }, t('models.add')),
  )
}

module.exports = { Models }
