"""The words that say whether a text speaks of a secret, or of an id, a hash or a name."""

from ...redaction.rules.words import word_set
from ...redaction.text.patterns import pattern

# The last word of the name that stands right before a value.
ID_LABELS = word_set("""
    id ids uuid guid uid kid jti oid request req trace span correlation nonce cursor state openid
    unionid etag fingerprint thumbprint serial pub public version revision rev integrity signature
    rid md ray sha h
""")
NAME_LABELS = ID_LABELS | word_set("""
    host hostname server instance cluster node pod container branch tag user username name project
    bucket model device database schema table namespace file path author
""")
HASH_LABELS = NAME_LABELS | word_set("""
    hash checksum shasum digest commit tree parent blob merge ref reference build image run job
""")

# In the command that printed a value, or the path of its file.
PRINTS_HASHES = pattern(
    r"(?i)(?<![a-z])(?:git(?!\S)|\w*sum|md5|lock|uuidgen|hostname$)(?![a-z])"
    r"|(?:docker|podman) (?:run -d|create|build|pull|push|image|ps|inspect|volume|network)"
)
PRINTS_NAMES = pattern(r"(?i)(?<![\w@-])(?:host|(?:host|user)?name|whoami|branch)\b")

_PASSWORD = (
    r"pass(?!ed|es|ing)|pwd?\b|psk|secret|cred|密|口令|パスワード|비밀번호|[Пп]ароль|kennwort|wachtwoord"
    r"|contraseña|clave|senha|hasło|lösenord|[Şş]ifre|mật khẩu"
)
_KEY = r"token|bearer|cookie|hmac|otp|(?<![a-z\d])[2m]fa|秘钥|令牌|凭[证据]|[授验][权证]码|\bpin\b"
_HASH = (
    r"(?<![a-z.])(?:sha\d*|ids?|rev|refs|head|git)(?![a-z])|hash|check(?:sum|ed out)|md5|digest"
    r"|etag|commit|revert|cherry|version|uuid|guid|fingerprint|gpg|cache (?:\w+ ){,2}key|duplicate"
)
IN_SECRETS_NAME = pattern(r"(?i)(?:key|token)s?\Z|secret")
SECRET = pattern(rf"(?i){_PASSWORD}|{_KEY}|key(?!err|word)|auth(?!or\b)")
# Hashes stand near a bare `key` all the time, and near paths and names that hold one of the others.
SECRET_OR_HASH = pattern(
    rf"(?i){_HASH}|(?<![/\w])(?P<secret>\w*(?:{_PASSWORD}|{_KEY}|(?:api|my|access|private).?key))"
    r"(?:(?<=secret).?id)?(?![\w-]*/)"
)
LOGIN = pattern(
    rf"(?i){_PASSWORD}|auth(?!or\b)|log[ _-]?[io]n|sign[ _-]?in|user|admin|root|account|connect"
    r"|crypt|unlock|wi-?fi|ssid|sql|ftp|smtp|imap|ldap|ssh|vpn|账|帐|用户|登[录陆]"
    r"|解压|解锁|服务器|跳板机|堡垒机|sudo|unzip|rdp|\b\d{1,3}(?:\.\d{1,3}){3}\b"
)
FAILED_LOGIN = pattern(
    r"(?i)auth\w* (?:has )?(?:fail|error|required|rejected)|(?:access|permission|logon) denied"
    r"|(?:login|logon|sign.?in) (?:failed|incorrect|failure)|unauthori[sz]ed|\b401\b"
    r"|wrongpass|noauth|(?:invalid|incorrect|wrong|bad|expired|missing|no) (?:\w+[ /_]){0,3}"
    r"(?:pass|credential|token|(?:api.?)?key|decrypt)|pass(?:word|phrase)(?: for [^\n]{1,80})?:"
    r"|password (?:is |was )?(?:required|incorrect)|sorry, try again"
    r"|(?:登录|登陆|认证|鉴权|验证)失败|密码(?:错误|不对|不正确)|拒绝访问"
)
REPLIES = word_set("""
    continue proceed cancel ignore forgot forgotten nothing whatever thanks please already sorry
    unsure dunno correct exactly anyway later instead
""")
"""One-word replies that are no password."""
