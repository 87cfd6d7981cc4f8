// The `lifeline-card` row. DSH serves a package's client half only while a row with the package's
// bare name is on. This is that row, so the card stays when either of the others is switched off.
export const name = 'lifeline-card'

export function apply() {}
