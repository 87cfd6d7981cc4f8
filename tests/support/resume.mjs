// Resumes a session in a harness whose SDK has no call for that, and writes down how it went.
import { renameSync, writeFileSync } from 'node:fs'

export const inject = ['agents', 'loader']

export function apply(ctx, { session, report }) {
  const note = (text) => {
    writeFileSync(`${report}.partial`, text)
    renameSync(`${report}.partial`, report)
  }
  setImmediate(() =>
    ctx.loader
      .await()
      .then(() => ctx.agents.resume({ resumeSessionId: session }))
      .then(() => note('opened'), (error) => note(String(error))),
  )
}
