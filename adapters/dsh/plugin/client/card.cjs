// The settings card: one form for both rows, with a Save that stays in view.
const { createElement: h, useEffect, useSyncExternalStore } = require('react')
const { Button } = require('@deepseek-ai/dsh-client-ui-primitives')
const styles = require('./card.css')
const { Editor } = require('./editor.cjs')
const { Section } = require('./section.cjs')

const REFRESH_MS = 2000
const CALM = new Set([undefined, 'changed', 'saving', 'saved', 'readOnly'])

function cardFor(configForms) {
  // On the window, since DSH runs this script anew when the plugin is switched off and on.
  const editor = (window[Symbol.for('dsh-lifeline editor')] ??= new Editor(configForms))
  return ({ t }) => h(Card, { t, editor })
}

function Card({ t, editor }) {
  const view = useSyncExternalStore(editor.subscribe, () => editor.view)
  // Nothing announces that a row has failed, or that Python has stopped answering.
  useEffect(() => repeat(editor.refresh, REFRESH_MS), [editor])
  const status = statusOf(view)
  const changed = view.states.some((state) => state.changed)
  const canSave = changed && !['readOnly', 'invalid', 'saving'].includes(status)

  async function save(event) {
    event.preventDefault()
    const form = event.currentTarget
    if (canSave) await editor.save()
    requestAnimationFrame(() => focusOnProblem(form))
  }

  const names = (ids = []) => ids.map((id) => t(`row.${id}`)).join(', ')
  // Not `disabled`, which would drop the keyboard's focus after each save.
  const footer = h(
    'footer',
    null,
    h(Button, { type: 'submit', variant: 'primary', size: 'sm', 'aria-disabled': !canSave }, t('save')),
    h(Button, { variant: 'outline', size: 'sm', 'aria-disabled': !changed, onClick: () => changed && editor.discard() }, t('discard')),
    h(
      'p',
      { role: 'status', 'data-status': status, className: CALM.has(status) ? undefined : 'lifeline-error' },
      status && t(`status.${status}`, { saved: names(view.outcome?.saved), refused: names(view.outcome?.refused) }),
    ),
  )
  return h(
    'form',
    { className: 'lifeline-card', onSubmit: save },
    h('style', null, styles),
    view.profile && h(Uninstalling, { t, profile: view.profile }),
    view.sections.map((section) => h(Section, { key: section.row.id, t, editor, ...section })),
    footer,
  )
}

function Uninstalling({ t, profile }) {
  const argument = profile.includes(' ') ? `"${profile}"` : profile
  return h('p', null, t('uninstall'), ' ', h('code', null, `dsh-lifeline uninstall --profile ${argument}`))
}

function statusOf({ sections, states, outcome }) {
  const any = (flag) => states.some((state) => state[flag])
  if (sections.some(({ status, snapshot }) => status === 'ready' && !snapshot.writable)) return 'readOnly'
  if (outcome?.status === 'saving') return 'saving'
  if (any('blocking')) return 'invalid'
  if (any('changed') && outcome && outcome.status !== 'saved') return outcome.status
  if (any('overtaken')) return 'overtaken'
  if (any('changed')) return 'changed'
  const saved = outcome?.status === 'saved'
  if (sections.some(({ report }) => report.refusal || report.unanswered)) return saved ? 'savedNotInForce' : 'notInForce'
  return saved ? 'saved' : undefined
}

function focusOnProblem(form) {
  const field = form.querySelector('[data-blocking]')
  if (!field) return
  field.closest('details')?.toggleAttribute('open', true)
  if (!field.contains(document.activeElement)) field.querySelector('input')?.focus()
}

/** Calls `action` a while after each call has ended. Gives the function that stops this. */
function repeat(action, pauseMs) {
  let timer
  const later = () => timer !== null && (timer = setTimeout(() => action().then(later), pauseMs))
  later()
  return () => {
    clearTimeout(timer)
    timer = null
  }
}

module.exports = { cardFor }
