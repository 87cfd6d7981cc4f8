"""Model-labelled examples of kinds that the other batches lacked. See `more_leaks`."""

from urllib.parse import quote, quote_plus

from cases.more_leaks import BEGIN, END, build_benign, build_cases

SECRETS = {
    "directive/dockerfile": "FROM node\nENV NPM_TOKEN 7<a11>",
    "directive/fish": "set -g -x API_TOKEN <wordnum>",
    "directive/aws": "aws configure set aws_secret_access_key <human>",
    "directive/npm": "npm config set //registry.example.com/:_authToken 7<a11>",
    "directive/redis": "requirepass <~word>-<word>",
    "directive/netrc": "machine example.com login bob password <~word>-<word>",
    "logfmt/words": "host=db password=<~word>-<word> dbname=app",
    "query/hash": "jdbc:mysql://db/app?password=<~a6>#<a8>&ssl=true",
    "query/short-key": "https://example.com/v1/models?key=7qX4<a10>",
    "url/ends-in-bracket": "postgres://app:<a12>[@db/app",
    "call/auth-pair": 'requests.get(url, auth=("admin", "<word>"))',
    "call/login-word": 'smtp.login("bob@example.com", "<word>")',
    "header/punctuated": "Authorization: Bearer <~h8>7}<a12>",
    "code/from-hex": "key = bytes.fromhex('<h32>')",
    "value/leading-slash": "PASSWORD=/qXzJ<a8>",
    "value/like-a-call": "DB_PASSWORD=qX7zJ<a12>(ab",
    "mapping/json": '{"api_keys":{"first":"<~a32>","second":"<h32>"}}',
    "mapping/python": "secrets = {'region': 'eu', 'db': '<a24>'}",
    "mapping/yaml": "api_keys:\n  first: none\n  second: <a32>",
    "mapping/named-member": "auth:\n  user: bob\n  password: <word>",
    "chinese/row": '["密码","<wordnum>"]',
    "value/chinese": "DB_PASSWORD=芝麻开门<digits>",
    "vendor/after-colour": "\x1b[31m<~h32>.<a16>\x1b[0m",
    "vendor/after-percent": "q=%22<~h32>.<a16>%22",
    "vendor/discord": "as MTU<~a23>.G<~a5>.<u38>",
    "private-key/url-encoded": f"{quote(BEGIN)}%0A<~a30>%2B<~a33>%0A<a64>%0A{quote(END)}",
    "private-key/form-cut-off": f"pem={quote_plus(BEGIN)}%0A<~a30>%2F<a20>",
}

HARMLESS = {
    "chinese/next-attribute": '<el-form-item label="密码" prop="pwd1">',
    "chinese/binding": '<Input label="密码" v-model="form.pwd2" />',
    "chinese/setting": "令牌 expires_in=3600",
    "chinese/version": "密码 (v1.2.3)",
    "chinese/stand-in": "DB_PASSWORD=你的数据库密码",
    "chinese/message-table": '{"hint":"虚拟密钥","llmPlayground":"试验场"}',
    "chinese/row": '{"row":["密码",null],"API密钥":"","next2":1}',
    "prose/set": "Please set OPENAI_API_KEY yourself",
    "query/named-key": "https://example.com/settings?key=theme2024",
    "call/stand-in": 'requests.get(url, auth=("user", "password"))',
    "code/calls-like-rows": 'Q(hs, "canonicalizePassword");\nQ(hs, "canonicalizeUsername");',
    "code/class-names": '__all__ = ["FunctionAuth", "NetRCAuth"]',
    "code/constant": 'API_KEY=os.getenv("API_KEY")',
    "code/message-table": '{"hint":"For authentication","llmPlayground":"Playground"}',
    "code/minified": 'let{accessToken:e}=(0,o.f)();"password"===e.type?{secret:!0}:{a:"b"}',
    "mapping/id": '{"credentials":{"client_id":"<~h32>"}}',
    "mapping/sibling": "auth:\n  mode: basic\nbuild: <~h32>",
    "json/key-after-a-label": '{"type":"password","autocomplete2":"off"}',
    "path/one-name": "PRIVATE_KEY=/serverKey",
}


def cases(seed=0):
    return build_cases(SECRETS, seed)


def benign(seed=0):
    return build_benign(HARMLESS, seed)
