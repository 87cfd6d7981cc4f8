// What `dsh-lifeline install` recorded: the command that starts Python, and each row's keys.
import { readFileSync } from 'node:fs'

export const installed = JSON.parse(readFileSync(new URL('./installed.json', import.meta.url), 'utf8'))

export function tellUser(text) {
  process.stderr.write(`dsh-lifeline: ${text}\n`)
}
