// Loads `row` anew once `marker` exists, and removes the marker as the unloading begins.
import { existsSync, rmSync } from 'node:fs'

export const inject = ['loader']

export function apply(ctx, { row, marker }) {
  const timer = setInterval(() => {
    if (!existsSync(marker)) return
    clearInterval(timer)
    void [...ctx.loader.entries()].find((entry) => entry.options.id === row).fiber.restart()
    setTimeout(() => rmSync(marker), 20)
  }, 20).unref()
}
