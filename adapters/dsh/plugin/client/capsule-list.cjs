// The list of a conversation's capsules, and its button in the header.
const { Fragment, createElement: h, useCallback, useState } = require('react')
const { Modal } = require('@deepseek-ai/dsh-client-ui-primitives')
const { Details, Summary } = require('./capsule.cjs')
const { ask, useAnswer, useRepeated } = require('./server.cjs')
const { worded } = require('./text.cjs')

const WATCH_MS = 3000

/** It also watches for capsules that come while no turn ends: a stall's, or a subagent's. */
function ListButton({ t, sessionId }) {
  const [{ revision, total, missing }, refresh] = useAnswer('capsules', sessionId)
  const watch = useCallback(async () => {
    const latest = await ask('capsules/revision')
    if (latest && latest.revision !== revision) refresh()
  }, [revision, refresh])
  useRepeated(watch, WATCH_MS)
  if (!total && !missing?.length) return null
  return h(ListOpener, { t, sessionId, className: 'lifeline-list-button' }, t('list.button', { count: total }))
}

function ListOpener({ t, sessionId, className, children }) {
  const [open, setOpen] = useState(false)
  const dialog = { open, title: t('list.title'), closeLabel: t('list.close'), className: 'lifeline-dialog', onClose: () => setOpen(false) }
  return h(
    Fragment,
    null,
    h('button', { type: 'button', className, 'aria-haspopup': 'dialog', onClick: () => setOpen(true) }, children),
    open && h(Modal, dialog, h(List, { t, sessionId })),
  )
}

function List({ t, sessionId }) {
  const [{ capsules = [], missing = [], remarks = [] }] = useAnswer('capsules', sessionId)
  const row = (capsule) =>
    h(
      'li',
      { key: capsule.id },
      h('p', { className: 'lifeline-summary' }, h(Summary, { t, capsule })),
      capsule.time !== null && h('p', null, new Date(capsule.time).toLocaleString(t('language'))),
      h(Details, { t, sessionId, capsule }),
    )
  return h(
    'div',
    { className: 'lifeline-quiet lifeline-capsules' },
    h('p', null, t('list.help')),
    h(Remarks, { t, phrases: [...missing.map(({ why }) => why), ...remarks] }),
    h('ul', null, capsules.map(row).reverse()),
  )
}

/** Each is said once. */
function Remarks({ t, phrases }) {
  const distinct = new Map(phrases.map((phrase) => [JSON.stringify(phrase), phrase]))
  return [...distinct].map(([key, phrase]) => h('p', { key, className: 'lifeline-summary' }, worded(t, phrase)))
}

module.exports = { ListButton, ListOpener, Remarks }
