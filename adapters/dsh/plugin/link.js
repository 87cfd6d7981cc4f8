// Keeps one Python side running for both rows, and restarts it with backoff. Its first start takes
// processor time from the harness, so that is left until a setting is to be judged or a model is asked.
import { installed, tellUser } from './installed.js'
import { Python } from './python.js'

const FIRST_RESTART_MS = 100
const LONGEST_RESTART_MS = 30_000
const UNRESPONSIVE_MS = 700
const SLOWEST_START_MS = 5000
const LONGEST_UNLOAD_MS = 15_000

const rows = new Set()
let python
let restartTimer
let restartMs = FIRST_RESTART_MS
let lastProblem

/** The running Python side. Whoever needs it now does not sit out the backoff. */
export function running() {
  if (python?.alive) return python
  clearTimeout(restartTimer)
  const started = new Python(installed.command, {
    message: (message) => eachRow((row) => row.receive?.(message)),
    drain: () => eachRow((row) => row.drain?.()),
    garbage: () => warn('printed something that is not a message'),
    lost(why) {
      if (python !== started) return
      if (performance.now() - started.startedAt > LONGEST_RESTART_MS) [restartMs, lastProblem] = [FIRST_RESTART_MS]
      warn(`${why}; restarting it. If this goes on, run \`dsh-lifeline doctor\``)
      restartTimer = setTimeout(running, restartMs).unref()
      restartMs = Math.min(2 * restartMs, LONGEST_RESTART_MS)
    },
  })
  python = started
  eachRow((row) => row.started(python))
  return python
}

/** Starts the Python side, unless that has been done. */
export function wake() {
  if (!python && rows.size > 0) running()
}

/** For what is not worth a start, or the end of a backoff. `alive` tells whether it still runs. */
export function latest() {
  return python
}

/** `row` has `id`, `guard` and `started(python)`, and may have `receive(message)` and `drain()`. */
export function attach(row) {
  rows.add(row)
  if (python?.alive) row.started(python)
  else if (python) running()
}

/** Unloads the row once `finishing` has told Python the rest. The last row stops Python. */
export async function detach(row, finishing) {
  await finishing
  rows.delete(row)
  const used = python
  const last = rows.size === 0
  if (last) {
    clearTimeout(restartTimer)
    python = undefined
  }
  if (!used?.alive) return
  // A signal would kill one that is still starting, and with it the capsules of a short run.
  const patienceMs = used.answered || lastProblem ? 0 : SLOWEST_START_MS - (performance.now() - used.startedAt)
  const answering = within(Math.max(UNRESPONSIVE_MS, patienceMs), used.probe())
  const unloaded = used.ask({ type: 'unload', row: row.id }, { slow: true }).catch(() => {})
  if (last) used.finish()
  if (last && !(await answering)) used.finish({ signal: true })
  await within(LONGEST_UNLOAD_MS, last ? used.exited : unloaded)
}

/** Whether `promise` settled in time. */
export function within(ms, promise) {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, ms, false)
    const settled = () => {
      clearTimeout(timer)
      resolve(true)
    }
    Promise.resolve(promise).then(settled, settled)
  })
}

function eachRow(call) {
  for (const row of rows) row.guard.wrap(call)(row)
}

function warn(problem) {
  if (problem !== lastProblem) tellUser(`warning: the Python side ${problem}`)
  lastProblem = problem
}
