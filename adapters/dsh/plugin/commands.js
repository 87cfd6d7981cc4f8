// The slash commands. DSH does not tell a command the user's language, so the web UI does.
import { Guard } from './guard.js'
import { addRoutes, json } from './routes.js'

// These are needed while Python does not run. It has the words of every answer.
const WORDS = {
  en: {
    capsules: "List this session's failure capsules",
    retry: 'Retry the waiting model request now',
    unanswered: 'Lifeline does not answer. Run `dsh-lifeline doctor`.',
  },
  zh: {
    capsules: '列出本会话的故障胶囊',
    retry: '立即重试等待中的模型请求',
    unanswered: 'Lifeline 没有响应。请运行 `dsh-lifeline doctor`。',
  },
}

let language = 'en' // it outlives a row that is reloaded
const registrars = new Set()

/** `ask(session, language)` resolves with Python's reply, if there is one. */
export function addCommand(ctx, guard, name, route, ask) {
  const own = new Guard(ctx, `/${name}`) // the row goes on if another plugin has the name

  async function handler({ agent }) {
    const reply = !guard.signal.aborted && (await own.wrap(ask)(agent.session, language))
    return reply?.type === 'text' ? { kind: 'success', text: reply.text } : { kind: 'error', text: WORDS[language].unanswered }
  }

  function offer({ commands }) {
    let withdraw
    const register = own.wrap(() => {
      withdraw?.()
      withdraw = commands.register({ name, description: WORDS[language][name], handler })
    })
    register()
    registrars.add(register)
    return () => registrars.delete(register)
  }

  ctx.inject(['commands'], own.wrap((scope) => void scope.effect(() => offer(scope))))
  addRoutes(ctx, guard, { [`POST ${route}/language`]: useLanguage })
}

function useLanguage(query) {
  const before = language
  language = Object.hasOwn(WORDS, query.language) ? query.language : 'en'
  if (language !== before) for (const register of registrars) register()
  return json({})
}
