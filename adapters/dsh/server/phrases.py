"""What the conversation shows about waits and capsules, in English and Chinese."""

from .messages import Phrase

_BOTH = {
    "language": ("en", "zh"),
    "wait.scheduled": (
        "Retrying model request ({count}) · {time}",
        "正在重试模型请求（{count}） · {time}",
    ),
    "wait.started": (
        "Retried model request ({count}) · {time}",
        "已重试模型请求（{count}） · {time}",
    ),
    "wait.cancelled": ("Model request retry cancelled ({count})", "模型请求重试已取消（{count}）"),
    "time.seconds": ("{seconds}s", "{seconds} 秒"),
    "time.minutes": ("{minutes}m {seconds}s", "{minutes} 分 {seconds} 秒"),
    "time.hours": ("{hours}h {minutes}m", "{hours} 小时 {minutes} 分"),
    "retry.now": ("Retry now", "立即重试"),
    "retry.sent": ("Retrying now.", "正在立即重试。"),
    "retry.held": (
        "The provider asked for a wait (Retry-After). The request goes as soon as that is over.",
        "服务商要求等待（Retry-After），这段时间不能缩短。等待一结束就会发送请求。",
    ),
    "retry.none": (
        "Lifeline has no retry waiting here.\nDSH's own retries, which come first, and the "
        "queue of a rate limit cannot be hurried.",
        "Lifeline 在这里没有等待中的重试。\n先进行的 DSH 自身重试，以及限流时的排队，都无法提前。",
    ),
    "unanswered": (
        "Lifeline does not answer. Run `dsh-lifeline doctor`.",
        "Lifeline 没有响应。请运行 `dsh-lifeline doctor`。",
    ),
    "ended.maxRetries": (
        "Your retry budget ended this turn: `maxRetries` is {value}.",
        "你的重试预算结束了本轮：`maxRetries` 为 {value}。",
    ),
    "ended.maxElapsedMs": (
        "Your time budget ended this turn: the next retry would come after `maxElapsedMs`, "
        "which is {value}.",
        "你的时间预算结束了本轮：下一次重试会超出 `maxElapsedMs`（{value}）。",
    ),
    "ended.unknownMaxRetries": (
        "Your budget for unknown errors ended this turn: `unknownMaxRetries` is {value}.",
        "你为未知错误设定的预算结束了本轮：`unknownMaxRetries` 为 {value}。",
    ),
    "ended.retryRules": (
        "Rule {value} of your `retryRules` ended this turn.",
        "你的 `retryRules` 中的第 {value} 条规则结束了本轮。",
    ),
    "ended.builtIn": (
        "Lifeline ended this turn: such an error gets {value} retries, unless one of your "
        "`retryRules` allows more.",
        "Lifeline 结束了本轮：这类错误只重试 {value} 次，除非你的 `retryRules` 允许更多。",
    ),
    "capsule": ("Capsule", "故障胶囊"),
    "capsule.ofSubagent": ("Subagent's capsule", "子代理的故障胶囊"),
    "capsule.nextStep": ("Next step: ", "下一步："),
    "capsule.page": ("Open", "打开"),
    "capsule.report": ("Copy bug report", "复制问题报告"),
    "capsule.copied": ("Copied. Read it before you share it.", "已复制。分享前请先阅读。"),
    "capsule.notCopied": ("It could not be copied.", "复制失败。"),
    "capsule.zip": ("Download ZIP", "下载 ZIP"),
    "capsule.minimal": ("Download minimal copy", "下载精简副本"),
    "capsule.minimalHelp": (
        "Structure only: no prompt, output, argument, message or diff",
        "只含结构：不含提示词、输出、参数、消息和代码差异",
    ),
    "capsule.more": ("{count} more in this turn", "本轮另有 {count} 个"),
    "list.button": ("Capsules ({count})", "故障胶囊（{count}）"),
    "list.title": ("Capsules of this conversation", "本次对话的故障胶囊"),
    "list.help": (
        "A capsule is redacted, but still holds prompts, output and diffs. "
        "Read it before you share it.",
        "胶囊已脱敏，但仍包含提示词、输出和代码差异。分享前请先阅读。",
    ),
    "list.close": ("Close", "关闭"),
    "list.none": ("No capsules for this session.", "本会话没有故障胶囊。"),
    "list.one": ("1 capsule for this session:", "本会话有 1 个故障胶囊："),
    "list.many": ("{count} capsules for this session:", "本会话有 {count} 个故障胶囊："),
    "list.latest": (
        "Only the latest {count} capsules are listed.",
        "只列出最近的 {count} 个故障胶囊。",
    ),
    "list.ofSubagent": ("{place} (subagent)", "{place}（子代理）"),
    "list.moved": (
        "The output folder has changed. Earlier capsules stay where they were written.",
        "输出目录已更改。之前的胶囊仍在原来的位置。",
    ),
    "list.unreadable": (
        "The output folder cannot be read. Cause: {cause}. Run `dsh-lifeline doctor`.",
        "无法读取输出目录。原因：{cause}。请运行 `dsh-lifeline doctor`。",
    ),
    "list.paused": (
        "No capsules are being written: the settings are refused, or every trigger is off.",
        "目前不会生成故障胶囊：设置被拒绝，或所有触发条件都已关闭。",
    ),
    "list.gone": (
        "Capsules that have since been moved or deleted: {count}.",
        "有 {count} 个故障胶囊已被移动或删除。",
    ),
    "list.failures": ("{why} ({count} failures)", "{why}（{count} 次故障）"),
    "missing.failed": (
        "A capsule could not be written to the output folder: {cause}. Run `dsh-lifeline doctor`.",
        "故障胶囊无法写入输出目录：{cause}。请运行 `dsh-lifeline doctor`。",
    ),
    "missing.skipped": (
        "A tool error got no capsule, because the output folder had reached `maxFolderBytes`. "
        "Run `dsh-lifeline prune`, or raise the budget.",
        "输出目录已达到 `maxFolderBytes`，因此工具错误没有生成故障胶囊。"
        "请运行 `dsh-lifeline prune`，或提高预算。",
    ),
}
PHRASES = {
    "en": {key: english for key, (english, _) in _BOTH.items()},
    "zh": {key: chinese for key, (_, chinese) in _BOTH.items()},
}


def phrase(key: str, **values: object) -> Phrase:
    return Phrase(key, {name: str(value) for name, value in values.items()})


def worded(what: Phrase, language: str) -> str:
    return PHRASES.get(language, PHRASES["en"])[what.key].format_map(what.values)
