"""The words of which secret-sounding names are made."""

from ..model import Strength
from .words import word_set

PASSWORD_TRANSLATIONS = word_set("""
    mima passwort kennwort wachtwoord motdepasse senha contrasena parol haslo sifre losenord
    salasana matkhau
""")
"""The word in other languages, as names in code spell it."""
_STEMS = PASSWORD_TRANSLATIONS | word_set("""
    pass secret pwd mnemonic phrase psw psk token key auth cred cookie salt jwt bearer verifier
    hmac sessid sessdata sessionid
""")
_SHORT_STEMS = (  # too short to search for without what stands next to them
    *("pw ", "pw=", "pw:", 'pw"', "pw'", "_pw", "_PW", "PW=", "dPW", "dPw", "bPw", "nPw", "rPw"),
    *("_sk", "\nsk ", " sk ", " sk=", " sk:", "SK", "_pin", " pin ", "PIN"),
    *("_pat=", "_pat:", "_pat ", "_PAT", "_PRIVATE"),
)
STEMS = (*(case(stem) for stem in _STEMS for case in (str, str.title, str.upper)), *_SHORT_STEMS)
"""Every name holds one of these."""

CHINESE_NAMES = {
    **dict.fromkeys(("密码", "密碼", "口令", "授权码", "账密"), Strength.PASSWORD),
    **dict.fromkeys(("密钥", "秘钥", "私钥", "令牌", "凭证", "凭据"), Strength.CREDENTIAL),
}

PASSWORD_ENDINGS = tuple(
    PASSWORD_TRANSLATIONS | word_set("password passwd passphrase passcode secret pwd mnemonic")
)
SHORT_PASSWORDS = word_set("pass pw psw pswd psk pin")
PASSWORD_DIRECTIVES = word_set("masterauth rootpw bindpw authtok")
TOKEN_WORDS = word_set("""
    auth authorization authentication credential credentials cred creds bearer jwt passwords secrets
    jsessionid phpsessid sessid sessdata sessionid cookie cookies basicauth oauth
""")
KEY_WORDS = word_set("keys tokens salt pat sk verifier hmac")

# The word before the stem.
OWNS_PASSWORD = word_set("""
    db user root admin smtp mail email ftp ssh key store keystore srcstore deststore require mysql
    pg redis proxy login my sql wifi new old http ldap bind vnc sudo
""")
OWNS_PHRASE = word_set("seed recovery pass secret")
OWNS_CREDENTIAL = word_set("""
    api access secret private priv auth app master signing encryption encrypt client account license
    licence subscription admin service consumer shared preshared refresh bearer bot oauth security
    personal deploy hmac jwt aes crypto functions application write ingest pass ingestion
""")
OWNS_TOKEN = word_set("session storage code pkce")
"""`session_key` may be a key, or say where in the session something is kept."""
REFERS_TO_PASSWORD = word_set("existing pull checksum has is show hide")
NOT_PASSWORD = word_set("first second third last next single one two multi render by all must did")
NOT_SECRET = word_set("""
    public pub publishable sort cache primary foreign partition idempotency policy row hash lookup
    websocket socket object group map index unique dedup dedupe hot short meta translation message
    locale page continuation sync cursor pagination next eos bos pad unk sep cls mask stop start end
    max min num total input output cancel cancellation has is no host site gpg react query recv
    project dns
""")

# The words after the stem.
DESCRIBES = word_set("""
    file files filename path paths dir directory folder url uri endpoint host port server domain
    name names id ids type types kind length len size count limit limits budget usage used ttl
    timeout expiry expires expiration lifetime age time at in interval version format mode method
    methods scheme provider backend policy re regex regexp pattern prefix suffix header field param
    label placeholder prompt hint message msg error text title description required enabled disabled
    stdin ref arn sock socket helper command cmd env var algorithm alg fingerprint thumbprint digest
    sha checksum source location user username email scope scopes issuer audience index class status
    address addr contract mint symbol hasher hashers encoder alphabet chars charset rules validator
    validators routes changed md nonce callback timestamp
""")
SAME_SECRET = word_set("""
    value val string str data base plain plaintext raw hex b encoded enc encrypted hash prod dev
    production staging test live old new current confirm confirmation again primary secondary v
""")

PUBLIC_MEMBERS = word_set("""
    public pub hash integrity commit revision nonce kid uid uuid tenant account project cert
    certificate challenge signature n x y
""")
"""In a mapping with a secret's name, these and `DESCRIBES` are about the secret."""

IDENTIFIER_LABELS = word_set("""
    id ids uuid guid uid sid kid jti sub oid tid rid pid request req trace span correlation session
    commit sha hash md checksum digest integrity etag nonce state cursor signature fingerprint
    thumbprint serial revision rev version build run job task pod container node host hostname
    server instance cluster image tag branch user username account email tenant org project client
    name order ticket issue transaction txn ref reference challenge public pub file path bucket
    model device message event by for from on at in of merge parent openid unionid tree blob object
    index arn principal subject owner role database db schema table namespace realm see rfc x y out
    ray h
""")
"""A random word after one of these is no secret."""
NEUTRAL_LABELS = word_set("""
    value val default data content str string text result output stdout answer is was now be r new
    old current next previous it use try some ak sk
""")
"""These leave open what the word after them is."""
