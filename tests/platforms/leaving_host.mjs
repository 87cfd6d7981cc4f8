// Reports one failure to the Python side. Then it exits at once, or when its input ends.
const [relay, command, workspace, failure, when] = JSON.parse(process.argv[2])
const { Python } = await import(relay)

const python = new Python(command, { message() {}, drain() {}, garbage() {}, lost: console.error })
setInterval(() => {}, 1000)
python.send({ type: 'use-virtual-clock', wallMs: 0 })
await python.ask({ type: 'configure', row: 'failure-capsule', settings: {} }, { slow: true })
python.send({ type: 'session-opened', session: 's', header: { cwd: workspace } })
python.send(failure)
await python.probe()
if (when === 'at once') process.exit()
process.stdin.on('end', () => process.exit()).resume()
