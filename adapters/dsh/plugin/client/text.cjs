// Python's words as elements.
const { createElement: h } = require('react')

/** What stands between backticks is code. */
const withCode = (text) => text.split('`').map((part, n) => (n % 2 ? h('code', { key: n }, part) : part))

const worded = (t, { key, values }) => withCode(t(key, values))

module.exports = { withCode, worded }
