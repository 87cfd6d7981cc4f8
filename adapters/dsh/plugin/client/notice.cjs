// The notice under a turn: the budget or rule that ended it, and its latest capsule.
const { Fragment, createElement: h } = require('react')
const { Details, Summary } = require('./capsule.cjs')
const { ListOpener, Remarks } = require('./capsule-list.cjs')
const { useAnswer } = require('./server.cjs')

function TurnNotice({ t, sessionId, turn }) {
  const ending = turn.end?.data.reason.kind
  const [{ capsules = [], missing = [] }] = useAnswer('capsules', sessionId)
  const [{ endings = [] }] = useAnswer('waits', sessionId, ending === 'error')

  // A subagent counts its own turns, so its failures are placed by their time.
  const isHere = (each) => (each.ofSubagent ? each.time >= turn.start?.time && each.time <= turn.end?.time : each.turn === turn.turn)
  // DSH's own policy may have gone on after Lifeline gave up.
  const endedIt = (each) => ending === 'error' && each.turn === turn.turn && each.step === turn.steps.at(-1)?.step
  const phrases = [...endings.filter(endedIt).slice(-1), ...missing.filter(isHere)].map(({ why }) => why)
  const here = capsules.filter(isHere)
  if (phrases.length + here.length === 0) return null

  return h(
    'aside',
    { className: 'lifeline-quiet lifeline-notice', 'aria-label': 'Lifeline' },
    h(Remarks, { t, phrases }),
    here.length > 0 && h(Latest, { t, sessionId, capsules: here, isFolded: ending === 'completed' }),
  )
}

/** A turn that got over its failures needs no more than a line. */
function Latest({ t, sessionId, capsules, isFolded }) {
  const capsule = capsules.at(-1)
  const more = capsules.length > 1 && h(ListOpener, { t, sessionId }, t('capsule.more', { count: capsules.length - 1 }))
  return h(
    isFolded ? 'details' : Fragment,
    { key: capsule.id },
    h(isFolded ? 'summary' : 'p', { className: 'lifeline-summary' }, h(Summary, { t, capsule })),
    h(Details, { t, sessionId, capsule }, more),
  )
}

module.exports = { TurnNotice }
