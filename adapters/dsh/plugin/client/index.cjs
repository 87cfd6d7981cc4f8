// The client half: puts the settings card on the plugin's page in DSH's web UI.
const { text } = require('./card.json')

const NAME = 'dsh-lifeline'
const SLOT = 'plugins.bundle.config'

function addCard(ctx) {
  const { cardFor } = require('./card.cjs')
  const Card = cardFor(ctx.configForms)
  ctx.effect(() => ctx.locale.register(NAME, text))
  ctx.effect(() => ctx.slots.inject(SLOT, guarded(() => ctx.slots.register({ name: SLOT, key: NAME, locale: NAME }, Card))))
}

/** The card is a convenience. Whatever becomes of it, the rest of the UI must load. */
function guarded(action) {
  return (...args) => {
    try {
      return action(...args)
    } catch (error) {
      console.warn(NAME, 'has no settings card:', error)
      return () => {}
    }
  }
}

// The UI waits for all that a plugin itself injects, and DSH 0.1.5 has no `configForms`.
module.exports = { apply: guarded((ctx) => void ctx.inject(['slots', 'locale', 'configForms'], guarded(addCard))) }
