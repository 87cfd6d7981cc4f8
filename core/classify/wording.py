"""How providers word each kind of failure, in prose and in error codes."""

from .phrases import Phrases

_GAP = r"[^|]{0,40}?"  # stays inside one message or label
_SPENT = r"(?:exceeded|exhausted|reached|depleted|used up|run out|hit\b)"
_LONG_PERIOD = r"(?:day|week|month)"

OVERFLOW = Phrases(
    rf"context (?:length|window|size|limit){_GAP}(?:exceed|overflow|too (?:long|small)|is full)",
    r"context (?:overflow|(?:is )?too (?:long|large))",
    r"context length (?:is|of) (?:only )?\d",
    rf"exceed{_GAP}context (?:length|window|size|limit)",
    r"exceed(?:s|ed)? (?:the )?(?:model'?s? )?max(?:imum)? (?:allowed )?(?:number of )?"
    r"(?:input|prompt|message|sequence|model) (?:length|len|tokens)",
    r"exceed(?:s|ed)? (?:the )?model'?s? (?:max(?:imum)? )?token limit",
    rf"than {_GAP}(?:context (?:length|window|size)|max(?:imum)? model len)",
    r"maximum (?:context|prompt) (?:length|window)",
    r"prompt (?:is |was )?too (?:long|large)",
    r"prompt exceeds max",
    rf"prompt (?:length|tokens?){_GAP}(?:exceed|too long)",
    r"input (?:is |was |tokens? )?too (?:long|large)",
    rf"input (?:length|tokens?|characters){_GAP}(?:exceed|too long)",
    r"conversation (?:is )?too long",
    r"range of input length",
    r"reduce the length of the (?:messages|prompt|input)",
    r"too large for model",
    r"too many tokens(?!, please wait)",
    rf"total (?:number of )?tokens{_GAP}exceed",
    r"too many (?:input|prompt|total text) (?:tokens|bytes)",
    r"tokens` \+ `max new tokens",
    r"tokens \+ … must be <=",
    r"上下文.{0,12}(?:超|过长|太长)",
    r"超[过出].{0,16}(?:上下文|最大(?:输入|token)?\s?长度)",
    r"prompt\s?超长",
    r"输入.{0,8}(?:过长|太长|超长|长度超)",
)
ABOUT_LENGTH = Phrases("context", "too long", "上下文", "过长", "超长")

CONTENT_FILTER = Phrases(
    r"content (?:filter|(?:management |moderation |safety |usage )?polic|exists risk)",
    r"content (?:is |was |has been )?(?:blocked|flagged|prohibited)",
    r"sensitive (?:words?|content|information)",
    r"inappropriate content",
    r"prohibited content",
    r"unsafe content",
    r"data inspection failed",
    r"responsible ai policy",
    r"flagged (?:as|for|by)",
    r"violat\w{1,4} (?:of )?(?:our|the|\w+'s)? (?:usage|safety) (?:polic|guideline)",
    r"safety (?:system|filter|reasons|settings)",
    r"moderation blocked",
    r"considered high risk",
    r"output (?:new )?sensitive",
    r"input (?:new )?sensitive",
    r"敏感(?:词|内容|信息)",
    r"违规",
    r"违禁",
    r"内容.{0,6}(?:不合规|不安全|审核[未不]通过|安全策略)",
)
OUTAGE = Phrases(
    "unavailable",
    "time out(?!put)",
    "timed out",
    "deadline",
    "connection",
    "is down",
    "超时",
    "异常",
)

NO_MONEY = Phrases(
    r"insufficient (?:account |user |wallet |available )?(?:balance|credit|fund)",
    r"balance (?:is |has been )?(?:too low|insufficient|exhausted|depleted|not enough|negative)",
    r"credits? (?:are |is |have been |limit )?(?:exhausted|depleted|expired|exceeded|reached)",
    r"\bout of (?:credit|funds|balance|(?:extra )?usage)",
    r"enough (?:credit|balance|funds)",
    r"\bno (?:remaining |more )?credits",
    r"have any credits",
    r"requires more credits",
    r"used all (?:of )?(?:your |its )?(?:available )?credits",
    rf"spend(?:ing)? (?:limit|cap)(?:{_GAP}{_SPENT}|\.)",
    rf"exceeded {_GAP}(?:spend(?:ing)? (?:limit|cap)|included credits|budget)",
    r"billing (?:hard limit|error|not active|disabled|(?:is )?not enabled|to be enabled)",
    r"billing account[^|]{0,60}(?:disabled|closed|delinquent|suspended)",
    r"budget (?:has been |limit )?exceeded",
    r"payment (?:is )?required",
    r"arrear",
    r"overdue",
    r"unpaid",
    r"past due",
    r"key limit exceeded",
    r"extra usage is required",
    rf"plan {_GAP}not (?:yet )?(?:include|cover)",
    r"good standing",
    r"please (?:recharge|top up)",
    r"subscription (?:has |is )?expired",
    r"exceeded current quota",
    r"plan (?:package )?(?:has |is )?expired",
    r"trial (?:has |is )?(?:expired|ended)",
    rf"free (?:allocated quota|tier of the model|trial quota){_GAP}{_SPENT}",
    r"free tier only",
    r"余额.{0,4}(?:不足|不够|用[尽完]|耗尽)",
    r"额度.{0,4}(?:不足|不够|用[尽完]|耗尽)",
    r"欠费",
    r"请充值",
    r"套餐.{0,4}[到过]期",
)
LONG_WINDOW = Phrases(
    rf"per {_LONG_PERIOD}",
    *(
        rf"{period}{_GAP}(?:limit|quota|allowance|allocation|budget|cap\b)"
        for period in ("daily", "weekly", "monthly")
    ),
    r"hour (?:usage )?(?:limit|quota)",
    r"limit reached for \d+ hour",
    rf"calls / {_LONG_PERIOD}",
    r"\btpd\b",
    r"\brpd\b",
    r"每[日天周月].{0,16}(?:上限|限额|额度|限制)",
    r"今日.{0,16}(?:上限|限额|额度|用完)",
    r"当日.{0,16}(?:上限|限额|额度|用完)",
    r"小时.{0,4}使用上限",
)
SHORT_WINDOW = Phrases(
    r"per (?:min|second|sec\b)",
    r"requests per",
    r"\btpm",
    r"\brpm",
    r"\bqp[sm]",
    r"concurren",
    r"in flight",
    r"code#token limit",
    r"throttling (?:allocation|rate) quota",
    r"allocated quota exceeded",
    r"每分钟",
    r"每秒",
    r"并发",
)
LIMIT = Phrases("limit", "quota", "exceed", "too many", "too high", "reached", "限", "超", "过高")
TOO_LARGE = Phrases(r"request (?:is )?too large", r"tokens must be reduced")
QUOTA = Phrases(
    r"insufficient (?:\w+ )?quota",
    rf"quota {_GAP}(?:{_SPENT}|not enough|insufficient)",
    rf"exceed{_GAP}quota",
    r"\bout of (?:\w+ ){0,2}quota",
    r"enough quota",
    r"consume (?:\w+ )?quota failed",
    rf"usage limits? {_GAP}{_SPENT}",
    *(rf"{verb} {_GAP}(?:usage|inference) limit" for verb in ("reached", "hit", "exceeded")),
    r"exhausted your",
    r"配额.{0,6}(?:不足|用[尽完]|耗尽|超)",
    r"使用上限",
)
# Google names the window when it is a day, and calls every other throttle a quota too.
THROTTLE_AS_QUOTA = Phrases(
    "resource (?:has been )?exhausted", "docs/rate limits", "throttl", "负载已?饱和"
)
THROTTLE = Phrases(
    r"rate limit",
    r"too many (?:requests|tokens|connections|concurrent)",
    r"throttl",
    r"slow down",
    r"resource (?:has been )?exhausted",
    r"request limit",
    r"限流",
    r"速率限制",
    r"频率.{0,4}(?:过[高快]|超|限制)",
    r"频繁",
    r"访问量过大",
    r"请求.{0,2}[过太][多快]",
    r"负载已?饱和",
)

BAD_CREDENTIAL = Phrases(
    *(
        rf"{fault} (?:x )?(?:api key|(?:access|bearer|auth) token|credential|authentication)"
        for fault in ("invalid", "incorrect", "missing", "expired", "wrong")
    ),
    r"api key (?:is |was |has |has been )?"
    r"(?:not valid|invalid|expired|missing|not found|revoked|disabled|reported as leaked)",
    r"token (?:is |has )?expired",
    r"security token[^|]{0,40}(?:invalid|expired)",
    r"access token (?:is )?invalid",
    r"authentication (?:error|fail)",
    r"unauthenticated",
    r"location is not supported",
    r"unsupported country",
    r"无效的?\s?(?:令牌|密钥|api key)",
    r"令牌.{0,3}(?:无效|过期|不可用)",
    r"密钥.{0,3}(?:无效|过期|错误)",
    r"鉴权失败",
    r"认证失败",
    r"身份验证失败",
)
CLOSED_ACCOUNT = Phrases(
    *(
        rf"{holder} (?:has been |is |was )?(?:disabled|suspended|deactivated|banned|terminated)"
        for holder in ("account", "organization", "access", "workspace")
    ),
    r"账[户号].{0,4}(?:封禁|禁用|冻结|锁定)",
)
DENIED = Phrases("permission (?:error|denied)", "unauthori[sz]ed", "forbidden", "access denied")

_NOT_A_NAME = (
    r"(?![\s_:]*(?:param|option|field|error|input|output|respon|reply|request|call|tool|file"
    r"|feature|returned|context|cache))"
)
_NAME = r"""(?:'[^'|]{1,80}'|"[^"|]{1,80}"|[^\s|]{1,160}?)"""
_MODEL = (
    rf"models?{_NOT_A_NAME}(?:(?:\swith)? (?:id|name))?(?:[\s:/=]{{1,3}}{_NAME})??"
    r"(?:\s(?:for|in|on|from|of|you)(?:\s[^\s|]{1,60}){1,2}?)??[\s_.:-]?"
)
_NAME_IN_CHINESE = r"(?:名称?)?[^\u4e00-\u9fff，。|]{0,80}(?:已|尚|还)?"
_IS = r"(?:(?:is|was|has been)\s)?"
MISSING_MODEL = Phrases(
    rf"{_MODEL}{_IS}(?:not (?:found|exist|configured|registered|deployed)|does(?: not|n't) exist"
    r"|(?:could not|cannot|can't) be found|decommissioned|retired|deprecated|removed|unknown"
    r"|no longer (?:available|supported|exists))",
    r"model or endpoint[^|]{0,100}(?:not exist|not found)",
    r"model (?:identifier |id |name )?is invalid",
    r"model not open",
    *(rf"{fault} model{_NOT_A_NAME}" for fault in ("unknown", "invalid", "unsupported")),
    r"not a valid model",
    rf"\bno (?:such )?model{_NOT_A_NAME}\b",
    r"\bno models (?:are )?(?:loaded|available|configured|found)",
    r"\bno configured model",
    r"find (?:the |a )?(?:requested )?model",
    r"not found the model",
    r"^model:\s[^|]{1,200}\|.{0,40}not found error",
    r"supported (?:api )?model names are",
    r"\bno available (?:channel|distributor)",
    r"\bno endpoints found for",
    r"deployment (?:for this resource )?(?:not found|does not exist)",
    r"endpoint or model not found",
    rf"模型{_NAME_IN_CHINESE}(?:不存在|未找到|找不到|未配置|没有配置|下线|未开通|无效)",
    *(rf"{absent}[^，。|]{{0,40}}模型" for absent in ("找不到", "未找到", "未配置", "不存在")),
    r"未知的?模型",
    r"无效的?模型",
    r"无可用的?(?:渠道|模型)",
)
# Said of a missing model and of a busy one alike.
UNAVAILABLE_MODEL = Phrases(
    rf"{_MODEL}{_IS}(?:not available|unavailable|not supported(?!\s(?:with|when)))",
    rf"模型{_NAME_IN_CHINESE}不可用",
)
PASSING = Phrases(
    "temporar", "currently", "right now", "again later", "try later", "overload", "暂", "稍后"
)

SERVER_FAULT = Phrases(
    r"overload",
    r"internal (?:server |service )?(?:error|exception|failure)",
    r"server (?:had an )?(?:error|is (?:too )?busy|busy)",
    r"service (?:is )?(?:temporarily |currently )?(?:unavailable|(?:too )?busy)",
    r"temporarily unavailable",
    r"bad gateway",
    r"error (?:occurred )?(?:while|during) processing",
    r"you can retry",
    r"try your request again",
    r"\bat capacity",
    r"capacity exceeded",
    r"high demand",
    r"model (?:not ready|stream error|is (?:currently |still )?loading)",
    r"繁忙",
    r"过载",
    r"内部错误",
    r"网络(?:错误|异常)",
    r"服务.{0,4}(?:异常|不可用)",
)
TIMEOUT = Phrases("time out(?!put)", "timed out", "deadline (?:exceeded|expired)", "超时")
CUT_STREAM = Phrases(
    rf"stream {_GAP}(?:closed|ended|disconnected|interrupted|terminated)",
    r"premature",
    r"unexpected eof",
    r"incomplete (?:chunked )?read",
)
TRANSPORT = Phrases(
    r"connection (?:error|reset|refused|closed|aborted|lost|failed)",
    r"econn(?:reset|refused|aborted)",
    r"socket hang up",
    r"fetch failed",
    r"network (?:error|connection)",
)
TRY_LATER = Phrases("again later", "retry later", "稍后[再重]试")

BAD_REQUEST_LABEL = Phrases(
    r"invalid (?:request|argument|param|prompt|value|input)",
    r"bad request",
    r"validation (?:error|exception)",
    r"request too large",
    r"failed precondition",
    r"\bnot found",
    r"\bunsupported",
)
SERVER_LABEL = Phrases(r"\bapi error", r"\binternal\b", r"\bunavailable\b", r"upstream error")
