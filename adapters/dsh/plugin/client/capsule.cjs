// One capsule: what failed, what to do next, and the ways to take it along.
const { Fragment, createElement: h, useState } = require('react')
const { writeClipboard } = require('@deepseek-ai/dsh-client-ui-primitives')
const { address } = require('./server.cjs')
const { withCode } = require('./text.cjs')

function Summary({ t, capsule }) {
  const label = h('b', null, t(capsule.ofSubagent ? 'capsule.ofSubagent' : 'capsule'))
  return h(Fragment, null, label, ' · ', capsule.summary)
}

/** `children` are further actions. */
function Details({ t, sessionId, capsule, children }) {
  const [status, setStatus] = useState()
  const href = (form) => address('capsules/content', { session: sessionId, id: capsule.id, form })

  async function copy() {
    const report = await fetch(href('report')).then((response) => response.ok && response.text(), () => {})
    setStatus(report && (await writeClipboard(report)) ? 'capsule.copied' : 'capsule.notCopied')
  }

  return h(
    Fragment,
    null,
    capsule.nextStep && h('p', null, t('capsule.nextStep'), withCode(capsule.nextStep)),
    h(
      'p',
      { className: 'lifeline-actions' },
      h('a', { href: href('page'), target: '_blank', rel: 'noopener' }, t('capsule.page')),
      h('button', { type: 'button', onClick: copy }, t('capsule.report')),
      h('a', { href: href('zip'), download: '' }, t('capsule.zip')),
      h('a', { href: href('minimal'), download: '', title: t('capsule.minimalHelp') }, t('capsule.minimal')),
      children,
      h('span', { role: 'status' }, status && t(status)),
    ),
  )
}

module.exports = { Details, Summary }
