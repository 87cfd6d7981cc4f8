// A chain of retries in the conversation. DSH's own countdown starts again whenever it is drawn.
const { createElement: h, useReducer, useState } = require('react')
const { Button } = require('@deepseek-ai/dsh-client-ui-primitives')
const { ask, useAnswer, useRepeated } = require('./server.cjs')
const { withCode } = require('./text.cjs')

const TICK_MS = 250
const REFRESH_MS = 2000

function Countdown({ t, sessionId, node }) {
  const retry = node.data.current
  if (retry.retryState === 'scheduled') return h(OpenWait, { key: retry.seq, t, sessionId, retry })
  return h('details', { className: 'lifeline-quiet' }, h('summary', null, headline(t, retry, retry.delayMs)), h(Cause, retry.failure))
}

function OpenWait({ t, sessionId, retry }) {
  const [answer, refresh] = useAnswer('waits', sessionId)
  const [reply, setReply] = useState()
  useRepeated(refresh, REFRESH_MS)
  useRepeated(useReducer((ticks) => ticks + 1, 0)[1], TICK_MS)

  // Python knows when one of our waits was cut short. DSH's own are timed from the log, by its clock.
  const ours = answer.waits?.find((wait) => wait.retryId === retry.retryId && wait.retry === retry.retry)
  const now = answer.now ? answer.now + performance.now() - answer.receivedAt : Date.now()
  const due = ours ? answer.now + ours.leftMs : retry.time + retry.delayMs

  async function retryNow() {
    const answered = await ask('waits/retry', { session: sessionId, language: t('language') }, 'POST')
    setReply(answered?.text ?? t('unanswered'))
    refresh()
  }

  return h(
    'div',
    { className: 'lifeline-quiet lifeline-wait' },
    h('p', { role: 'timer' }, headline(t, retry, due - now)),
    ours && h(Button, { variant: 'outline', size: 'sm', onClick: retryNow }, t('retry.now')),
    h(Cause, retry.failure),
    h('p', { role: 'status' }, reply && withCode(reply)),
  )
}

/** DSH does not show a refusal of the key either, since it may quote the key. */
function Cause({ code, status, message }) {
  const label = [code, status].filter(Boolean).join(' ')
  return h('p', { className: 'lifeline-cause' }, code === 'AUTH' || message === code ? label : `${label}: ${message}`)
}

function headline(t, { retryState, retry, maxRetries = '∞' }, ms) {
  return t(`wait.${retryState}`, { count: `${retry}/${maxRetries}`, time: duration(t, ms) })
}

function duration(t, ms) {
  const seconds = Math.max(Math.ceil(ms / 1000), 1)
  const minutes = Math.floor(seconds / 60)
  if (minutes < 2) return t('time.seconds', { seconds })
  if (minutes < 60) return t('time.minutes', { minutes, seconds: seconds % 60 })
  return t('time.hours', { hours: Math.floor(minutes / 60), minutes: minutes % 60 })
}

module.exports = { Countdown }
