// The client half: the settings card on the plugin's page, and waits and capsules in a conversation.
const NAME = 'dsh-lifeline'
const CONVERSATION = `${NAME}-conversation`

function addCard(ctx) {
  const { cardFor } = require('./card.cjs')
  const Card = cardFor(ctx.configForms)
  ctx.effect(() => ctx.locale.register(NAME, require('./card.json').text))
  fill(ctx, { name: 'plugins.bundle.config', key: NAME, locale: NAME }, Card)
}

/** DSH drops a component that throws, and then shows its own countdown again. */
function addToConversation(ctx) {
  const { tellLanguage } = require('./server.cjs')
  const locale = CONVERSATION
  ctx.effect(() => ctx.locale.register(locale, require('./phrases.json')))
  ctx.effect(() => addStyles(require('./conversation.css')))
  fill(ctx, { name: 'conversation.chat.node', key: 'model-retry', priority: -1, locale }, require('./countdown.cjs').Countdown)
  fill(ctx, { name: 'conversation.chat.turnTail', id: NAME, locale }, require('./notice.cjs').TurnNotice)
  fill(ctx, { name: 'conversation.session.header.actions', id: NAME, order: 100, locale }, require('./capsule-list.cjs').ListButton)

  const tell = guarded(() => tellLanguage(ctx.locale.getSnapshot().active))
  for (const event of ['locale/change', 'connection/reset']) ctx.on(event, tell)
  ctx.effect(() => {
    window.addEventListener('focus', tell) // another browser may have told another
    return () => window.removeEventListener('focus', tell)
  })
  tell()
}

function fill(ctx, slot, Component) {
  ctx.effect(() => ctx.slots.inject(slot.name, guarded(() => ctx.slots.register(slot, Component))))
}

function addStyles(textContent) {
  const style = document.head.appendChild(Object.assign(document.createElement('style'), { textContent }))
  return () => style.remove()
}

/** All of this is a convenience. Whatever becomes of it, the rest of the UI must load. */
function guarded(action) {
  return (...args) => {
    try {
      return action(...args)
    } catch (error) {
      console.warn(NAME, 'is missing from a part of this page:', error)
      return () => {}
    }
  }
}

// The UI waits for all that a plugin itself injects, and DSH 0.1.5 has no `configForms`.
function apply(ctx) {
  ctx.inject(['slots', 'locale', 'configForms'], guarded(addCard))
  ctx.inject(['slots', 'locale'], guarded(addToConversation))
}

module.exports = { apply: guarded(apply) }
