"""More seeded, model-labelled examples, with the interface of `leaks`.

A row is `name: text`. In a text, a mark such as `<pw>` stands for the secret, drawn at run time.
"""

import base64
import re
import string

from cases.leaks import B64, BASE32, URLSAFE, _armor, _Draw

WORDS = [
    "summer",
    "dragon",
    "welcome",
    "falcon",
    "orange",
    "winter",
    "monkey",
    "server",
    "coffee",
    "zhangwei",
    "huawei",
]


def chosen(d):
    """A password in one of the shapes that people think up."""
    pick = d.rng.choice
    first, second = d.rng.sample(WORDS, 2)
    mark, year = pick("!@#$%*_."), f"20{d.digits(2)}"
    leet = first.title().translate(str.maketrans("aeoi", "@301"))
    return pick(
        [
            f"{first.title()}{year}{pick('!@#')}",
            f"{first.title()}{mark}{year}",
            f"{first}{d.digits(4)}",
            f"{first.title()}{second.title()}{d.digits(2)}{pick('!@#')}",
            f"{leet}{d.digits(3)}",
            f"{first}{mark}{second}{d.digits(3)}",
            f"{first[:2].title()}{d.digits(6)}{pick('!@#')}",
        ]
    )


DRAWS = {
    "chosen": chosen,
    "pw": lambda d: d.password(),
    "sym": lambda d: d.chars(4) + "!#" + d.chars(5) + "%^*" + d.chars(5),
    "word": lambda d: d.word(5),
    "human": lambda d: d.word(4).title() + "@" + d.digits(4),
    "wordnum": lambda d: d.word(4) + d.digits(3),
    "phrase": lambda d: " ".join(d.word(4) for _ in range(4)),
    "digits": lambda d: d.digits(8),
    "uuid": lambda d: d.uuid(),
    "basic": lambda d: base64.b64encode(f"ci:{d.password()}".encode()).decode(),
}
ALPHABETS = {
    "a": string.ascii_letters + string.digits,
    "u": URLSAFE,
    "b": B64,
    "h": "0123456789abcdef",
    "c": BASE32,
    "l": string.ascii_lowercase + string.digits,
}
MARK = re.compile(r"<(~?)(%s|[aubhcl]\d{1,3})>(?<!<u8>)" % "|".join(DRAWS))  # noqa: UP031


def fill(text, draw):
    """The text with its marks drawn, and the secret. A mark such as `<~h8>` is not the secret."""
    secrets = []

    def value(mark):
        name = mark[2]
        if not mark[1] and secrets:
            return secrets[0]
        drawn = (
            DRAWS[name](draw) if name in DRAWS else draw.chars(int(name[1:]), ALPHABETS[name[0]])
        )
        if not mark[1]:
            secrets.append(drawn)
        return drawn

    return MARK.sub(value, text), secrets[0] if secrets else None


def build_cases(rows, seed):
    draw = _Draw(seed, "more")
    filled = {name: fill(text, draw) for name, text in rows.items()}
    return [{"id": name, "text": text, "secret": secret} for name, (text, secret) in filled.items()]


def build_benign(rows, seed):
    return [{"id": case["id"], "text": case["text"]} for case in build_cases(rows, seed)]


BEGIN, END = _armor("BEGIN"), _armor("END")
SECRETS = {
    "vendor/moonshot": "using sk-<a48> for kimi",
    "vendor/zhipu": "glm rejected <~h32>.<a16> with 401",
    "vendor/volcengine": "ak AKLT<a43> expired",
    "vendor/baidu": "Using bce-v3/ALTAK-<~a21>/<h40>",
    "vendor/modelscope": "login with ms-<uuid> failed",
    "vendor/telegram": "GET https://api.telegram.org/bot7412345678:AA<u33>/getMe",
    "vendor/discord-bot": "logging in as MTE<~a23>.G<~a5>.<u38>",
    "vendor/before-full-stop": "It was ya29.<u80>.",
    "vendor/perplexity": "got pplx-<a48>",
    "vendor/nvidia": "[nvapi-<u64>]",
    "vendor/cerebras": "csk-<l48>",
    "vendor/replicate": "r8_<a37>",
    "vendor/shopify": "shop shpat_<h32>",
    "vendor/databricks": "pat dapi<h32>",
    "vendor/mailgun": "sending as key-<h32>",
    "vendor/mailchimp": "sending as <h32>-us21",
    "vendor/twilio": "sid SK<h32>",
    "vendor/azure-ad": "value abc8Q~<a34>",
    "vendor/resend": "re_<~a8>_<a24>",
    "vendor/supabase": "sb_secret_<u31>",
    "vendor/tailscale": "up with tskey-auth-<~a12>-<a32>",
    "vendor/feishu-tenant": "with t-g104<a36>",
    "vendor/airtable": "pat<~a14>.<h64>",
    "vendor/after-underscore": "file backup_ghp_<a36>.txt",
    "vendor/percent-encoded": "next=%2Fa%3Fk%3Dsk-<h32>",
    "webhook/discord": "https://discord.com/api/webhooks/123456789012345678/<u68>",
    "webhook/feishu": "https://open.feishu.cn/open-apis/bot/v2/hook/<uuid>",
    "webhook/dingtalk": "https://oapi.dingtalk.com/robot/send?access_token=<h64>",
    "webhook/wecom": "https://qyapi.weixin.qq.com/cgi-bin/webhook/send?key=<uuid>",
    "webhook/teams": "https://x.webhook.office.com/webhookb2/<~uuid>@<~uuid>/IncomingWebhook/<h32>/<~uuid>",
    "webhook/serverchan": "https://sctapi.ftqq.com/SCT123456T<a24>.send",
    "url/wechat": "https://api.example.com/cgi-bin/token?grant_type=client_credential&appid=wx12&secret=<h32>",
    "url/sas": "https://a.blob.example.net/c?sv=2022-11-02&sp=r&sig=<a43>%3D",
    "url/oss": "https://b.example.com/o?Expires=1&Signature=<a27>%3D",
    "url/maps": "https://maps.example.com/geo?address=x&key=<h32>",
    "url/oauth-code": "GET /callback?code=<a32>&state=xyz",
    "url/fragment": "https://app.example.com/#access_token=<a40>&token_type=bearer",
    "url/jdbc": "jdbc:mysql://db.example.com/app?user=root&password=<word>&useSSL=false",
    "url/go-dsn": "root:<pw>@tcp(db.example.com:3306)/app",
    "url/oracle": "sqlplus scott/<pw>@orcl",
    "url/symbols": "postgres://app:<sym>@db.example.com/app",
    "url/slash": "s3://user:<~a6>/<a20>@bucket.example.com/x",
    "url/email-user": "smtps://me@example.com:<pw>@smtp.example.com",
    "url/sentry": "dsn https://<h32>@o1.ingest.example.io/42",
    "url/proxy": "curl -x ops:<pw>@proxy.example.com:3128 https://example.com",
    "url/php-escaped": '{"u":"https:\\/\\/ci:<pw>@git.example.com\\/a"}',
    "header/lower-dict": "{'x-goog-api-key': '<a39>'}",
    "header/tuple": "[(b'host', b'x'), (b'authorization', b'Bearer <a32>')]",
    "header/go-map": "map[Authorization:[Bearer <a32>] Accept:[*/*]]",
    "header/set": 'req.Header.Set("X-Api-Key", "<a32>")',
    "header/har": '{"name": "Authorization", "value": "Bearer <a32>"}',
    "header/sigv4": "Authorization: AWS4-HMAC-SHA256 Credential=x/20260101/s3, SignedHeaders=host, Signature=<h64>",
    "header/digest": 'Authorization: Digest username="a", realm="r", nonce="1", response="<h32>"',
    "header/azure": "Ocp-Apim-Subscription-Key: <h32>",
    "header/no-scheme": "Authorization: <a40>",
    "header/nginx": 'proxy_set_header Authorization "Basic <basic>";',
    "header/cookie-curl": "curl -b 'SESSDATA=<a32>; lang=zh' https://example.com",
    "header/cookie-json": '{"cookie": "a=1; connect.sid=s%3A<a32>"}',
    "shell/fish": "set -gx OPENAI_API_KEY <a32>",
    "shell/setx": 'setx DB_PASSWORD "<word>"',
    "shell/cmd": 'set "DB_PASSWORD=<pw>"',
    "shell/default": "psql ${DB_PASSWORD:-<pw>}",
    "shell/declare": 'declare -x GITEA_TOKEN="<h40>"',
    "shell/docker-env": "docker run -e MYSQL_ROOT_PASSWORD=<word> mysql:8",
    "shell/symbols": "export ADMIN_PASSWORD='<sym>'",
    "shell/bare-symbols": "ADMIN_PASSWORD=<sym>",
    "shell/human": "REDIS_PASSWORD=<human>",
    "shell/digits": "DB_PASS=<digits>",
    "shell/plain-key": "ENCRYPTION_KEY=<b43>=",
    "shell/vendor-key": "MAPBOX_KEY=<a32>",
    "shell/ak-sk": "OBS_SK=<a40>",
    "shell/make": "DEPLOY_TOKEN ?= <a24>",
    "shell/pipe-login": "echo '<pw>' | docker login -u ci --password-stdin",
    "shell/sudo": "echo <pw> | sudo -S apt update",
    "shell/chpasswd": "echo 'root:<pw>' | chpasswd",
    "cli/kubectl": "kubectl create secret generic db --from-literal=password=<word>",
    "cli/helm": "helm install x --set auth.rootPassword=<pw>,auth.database=app",
    "cli/aws": "aws configure set aws_secret_access_key <b40>",
    "cli/npm": "npm config set //registry.example.com/:_authToken <uuid>",
    "cli/gh": "gh secret set NPM_TOKEN --body <a32>",
    "cli/java": "java -Djavax.net.ssl.keyStorePassword=<word> -jar a.jar",
    "cli/keytool": "keytool -list -storepass <word>",
    "cli/openssl": "openssl pkcs12 -in a.p12 -passin pass:<pw>",
    "cli/mongosh": "mongosh -u root -p <word> admin",
    "cli/sqlcmd": "sqlcmd -S db -U sa -P '<human>'",
    "cli/ldap": "ldapsearch -x -D cn=admin -w <pw>",
    "cli/zip": "unzip -P <pw> a.zip",
    "cli/smb": "smbclient //h/s -U ops%<pw>",
    "cli/az": "az login --service-principal -u app -p <pw> --tenant t",
    "cli/curl-continued": "curl https://example.com \\\n  -X POST \\\n  -u 'ci:<sym>'",
    "cli/curl-form": "curl -d 'user=a&password=<word>' https://example.com",
    "cli/mysql-argv": "['mysql', '-uroot', '-p<pw>']",
    "cli/mysql-digits": "mysql -h db -uroot -p<digits>",
    "cli/htpasswd": "htpasswd -bc .htpasswd admin <pw>",
    "sql/identified": "ALTER USER 'a'@'%' IDENTIFIED BY '<word>';",
    "sql/lower": "alter user app with password '<word>';",
    "config/redis": "requirepass <word>",
    "config/netrc-lines": "machine example.com\n  login ci\n  password <word>\n",
    "config/pgpass": "db.example.com:5432:app:app:<pw>",
    "config/ini": "[client]\npassword = <word>\n",
    "config/yaml-word": "spring:\n  datasource:\n    password: <word>\n",
    "config/yaml-number": "redis:\n  password: <digits> # prod\n",
    "config/yaml-phrase": "passphrase: <phrase>\n",
    "config/yaml-flow": "db: {user: app, password: <pw>}",
    "config/yaml-list": "api_keys:\n  - <~a32>\n  - <a32>\n",
    "config/k8s-secret": "kind: Secret\ndata:\n  username: YQ==\n  password: <basic>\n",
    "config/kubeconfig": "    client-key-data: <b200>\n",
    "config/hcl": 'variable "db_password" {\n  default = "<pw>"\n}',
    "config/wireguard": "[Interface]\nPrivateKey = <b43>=\n",
    "config/dotnet": '<add key="ApiKey" value="<a32>" />',
    "config/xml-attribute": '<user name="a" password="<word>"/>',
    "config/plist": "<key>API_TOKEN</key>\n<string><a32></string>",
    "config/hadoop": "<name>fs.s3a.secret.key</name>\n  <value><b40></value>",
    "config/cdata": "<password><![CDATA[<sym>]]></password>",
    "config/odbc": "Driver={x};Uid=sa;Pwd={<pw>};",
    "config/json-number": '{"password": <digits>, "port": 5432}',
    "config/json-list": '{"apiKeys": ["<~a32>", "<a32>"]}',
    "config/json-quote": '{"password": "<~a4>\\"<a16>"}',
    "config/markdown": "| password | <pw> |",
    "config/markdown-bold": "- **API Key**: `<a32>`",
    "code/php-define": "define('DB_PASSWORD', '<word>');",
    "code/php-array": "'secret' => '<a32>',",
    "code/c-define": '#define WIFI_PASSWORD "<word>"',
    "code/rust": 'const API_KEY: &str = "<a32>";',
    "code/java-setter": 'source.setPassword("<word>");',
    "code/getenv-default": 'os.getenv("JWT_SECRET", "<word>")',
    "code/js-default": "const s = process.env.SESSION_SECRET || '<pw>'",
    "code/compare": 'if password == "<pw>":',
    "code/requests-auth": 'get(url, auth=("ci", "<pw>"))',
    "code/basic-auth": 'HTTPBasicAuth("ci", "<pw>")',
    "code/smtp-login": 'server.login("me@example.com", "<pw>")',
    "code/bytes": 'SECRET_KEY = b"<sym>"',
    "code/triple": 'token = """<a32>"""',
    "code/next-line": 'API_KEY = (\n    "<a40>"\n)',
    "code/prettier": "const clientSecret =\n  '<a40>';",
    "trace/repr": "Settings(host='db', password='<word>', port=1)",
    "trace/to-string": "Config{user=app, password=<pw>, port=1}",
    "trace/pytest": "api_key    = '<a32>'",
    "trace/provided": "Incorrect API key provided: <a40>.",
    "trace/unterminated": 'password="<phrase>',
    "trace/coloured": "\x1b[36mpassword\x1b[0m=\x1b[33m<pw>\x1b[0m",
    "prose/my-key": "my api key is <a32>, please use it",
    "prose/for-user": "The password for admin is <human>.",
    "prose/set-to": "I changed the password to <wordnum>",
    "chinese/is": "服务器密码是<human>，用户名是root",
    "chinese/plain": "账号 admin 密码 <wordnum>",
    "chinese/changed": "把口令改成“<pw>”",
    "chinese/key": "接口密钥为 <h32>。",
    "chinese/mixed": "我的token是<a32>，帮我看看",
    "chinese/colon": "AppSecret：<h32>",
    "key/numbered": f"     1\t{BEGIN}\n     2\t<~b64>\n     3\t<b64>\n     4\t<~b20>\n     5\t{END}",
    "key/one-line": f"{BEGIN} <~b64> <b64> <~b12> {END}",
    "key/last-line": f"{BEGIN}\n<~b64>\n<b14>==\n{END}",
    "key/concatenated": f'"{BEGIN}\\n" +\n"<~b64>\\n" +\n"<b64>\\n"',
    "key/encrypted": f"{BEGIN}\nProc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,<~h32>\n\n<b64>\n<~b64>\n",
    "key/yaml-hunk": "@@ -9,4 +9,4 @@ tls:\n     <~b64>\n-    <b64>\n+    <~b64>\n",
    "key/putty": "Private-Lines: 1\n<b48>\nPrivate-MAC: <~h40>",
    "key/jwk": '{"kty":"EC","crv":"P-256","x":"<~u43>","d":"<u43>"}',
}

HARMLESS = {
    "code/attribute": "self.password = password",
    "code/member": "password: config.db.password,",
    "code/subscript": "token = tokens[index]",
    "code/await": "const token = await getToken()",
    "code/optional": "api_key: Optional[str] = None",
    "code/union": "password: SecretStr | None = Field(default=None)",
    "code/ts-optional": "  accessToken?: AccessToken;",
    "code/rust-field": "pub secret: Vec<u8>,",
    "code/go-tag": 'Password string `json:"password,omitempty"`',
    "code/kwarg": "connect(user=user, password=db_pass)",
    "code/spaced": "    password = new_password",
    "code/django": "password = models.CharField(max_length=128)",
    "code/input": 'password = input("Password: ") or read("x")',
    "code/f-string": 'headers = {"Authorization": f"Bearer {token}"}',
    "code/template": "headers: { Authorization: `Bearer ${token}` }",
    "code/concat": '"Bearer " + token',
    "code/names": 'FIELDS = ["username", "password", "email"]',
    "code/get": 'data.get("password", "")',
    "code/env-name": 'API_KEY_ENV = "DEEPSEEK_API_KEY"',
    "code/fetch": "fetch(url, { credentials: 'same-origin' })",
    "code/lexer": 'token = "identifier"',
    "code/react": "<li key={item.id}>",
    "code/html": '<input type="password" name="password" placeholder="Password">',
    "code/sql": "UPDATE users SET password = ? WHERE id = $1",
    "code/docstring": "    password: The password used to log in.",
    "code/sphinx": ":param token: access token for the API",
    "code/label": '"password": "Password",',
    "code/message": '"passwordTooShort": "Password must be at least 8 characters"',
    "code/url-template": 'f"postgres://{user}:{password}@{host}/db"',
    "code/decorator": "+@pytest.fixture\n+def token():",
    "test/go": "--- PASS: TestLogin2FA (0.00s)",
    "test/summary": "pass: 12, fail: 0, passed=120",
    "test/pytest": "tests/test_auth.py::test_token_refresh PASSED",
    "test/grep": "src/auth/token.py:42:def refresh(self):",
    "test/stack": "at verifyPassword (/srv/app/auth/password.js:10:15)",
    "config/secret-name": "secretName: tls-cert-2024",
    "config/secret-ref": "secretKeyRef:\n  name: db\n  key: password",
    "config/permissions": "id-token: write",
    "config/ttl": "ACCESS_TOKEN_EXPIRE_MINUTES=30",
    "config/min-length": "password_min_length: 12",
    "config/sshd": "PasswordAuthentication no",
    "config/key-path": "ssl_key = /etc/ssl/private/app.key",
    "config/google": "GOOGLE_APPLICATION_CREDENTIALS=./service-account.json",
    "config/helm": "password: {{ .Values.db.password | quote }}",
    "config/stand-in": "API_KEY=<your-api-key>",
    "config/stand-in-words": "OPENAI_API_KEY=your_api_key_here",
    "config/masked": "password: ********",
    "config/redacted": 'token="[REDACTED]" secret=<redacted:env>',
    "config/masked-key": "Incorrect API key provided: sk-ab12****************cd34",
    "config/package": '"jsonwebtoken": "^9.0.2", "js-tokens": "4.0.0", "cookie": "0.7.1"',
    "config/pip": "tiktoken==0.7.0\nsecretstorage>=3.3",
    "id/idempotency": "Idempotency-Key: <~uuid>",
    "id/policy": '{"policyKey":"<~h16>","retryId":"<~uuid>","sessionId":"<~a24>"}',
    "id/page": "nextPageToken=<~a24>",
    "id/kms": "kms_key_id = <~uuid>",
    "id/public": "PUBLIC_KEY=<~b43>=",
    "id/ssh-public": "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAI<~b43> me@example.com",
    "id/checksums": "<~h64>\n<~h64>\n<~h64>",
    "id/author": "Author: Build Bot <bot2024@example.com>",
    "id/task": "task-<~h32> disk-<~h24>",
    "id/message": "msg_<~a24> toolu_<~a24> req_<~a24>",
    "id/certificate": "-----BEGIN CERTIFICATE-----\n<~b64>\n<~b64>\n<~b64>\n-----END CERTIFICATE-----",
    "url/scoped": "https://registry.example.com:443/@types/node",
    "url/version": "https://cdn.example.com/npm/vue@3.4.0/dist/vue.js",
    "url/scp": "git@git.example.com:team/app.git",
    "url/image": "registry.example.com:5000/app:v1@sha256:<~h64>",
    "url/hooks-docs": "https://example.com/docs/hooks/use-sync-external-store",
    "cli/mysql-prompt": "mysql -u root -p shop",
    "cli/mysql-port": "docker run --name mysql -p3306:3306 mysql:8",
    "cli/help": "  --password PASSWORD   the password to use",
    "cli/ssh-port": "sshpass -e ssh -p 2222 ops@example.com",
    "cli/next-command": "docker login && mkdir -p build",
    "prose/expired": "The token is expired and the password was rejected.",
    "prose/usage": "token usage: 1832 in, 211 out",
    "prose/key-error": "KeyError: 'access_token'",
    "prose/reset": "feat(auth): add password reset via OAuth2",
    "prose/denied": "Access denied for user 'app'@'localhost' (using password: YES)",
    "chinese/error": "密码错误：请重试。密码长度至少8位",
    "chinese/label": '"password": "请输入密码"',
    "chinese/hash": "密码用bcrypt加密，密钥是从环境变量读取的",
}


def cases(seed=0):
    return build_cases(SECRETS, seed)


def benign(seed=0):
    return build_benign(HARMLESS, seed)
