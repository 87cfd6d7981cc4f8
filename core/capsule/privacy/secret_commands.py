"""Commands that print or store a secret. A row's pattern is searched for in the arguments."""

import re

from attrs import frozen


@frozen
class CommandRule:
    programs: list[str]
    arguments: re.Pattern[str]
    example: str


def _rule(programs: str, arguments: str, example: str) -> CommandRule:
    return CommandRule(programs.split(), re.compile(arguments), example)


_SQL_SECRET = r"(?i)\bselect\b[^;]{0,200}?(?:password|passwd|secret|token|api_?key)\b"
_JSON_OR_YAML = r"(?:-o|--output)[ =]?(?:json|yaml|go-template|template|custom)|--template"

PRINT_SECRETS = (
    # Clouds
    _rule("aws", r"\bssm get-parameter", "aws ssm get-parameter --name /db"),
    _rule("aws", r"get-secret-value|get-random-password", "aws secretsmanager get-secret-value"),
    _rule("aws", r"\bsts (?:assume-role|get-\w+-token)", "aws sts assume-role"),
    _rule("aws", r"get-login|get-\S*(?:token|password|credentials)", "aws ecr get-login-password"),
    _rule("aws", r"create-access-key|generate-db-auth-token", "aws iam create-access-key"),
    _rule("aws", r"kms (?:decrypt|generate-data-key)", "aws kms decrypt"),
    _rule("aws", r"configure (?:export|get \S*(?:key|token))", "aws configure export-credentials"),
    _rule("gcloud", r"versions access|get-key-string", "gcloud secrets versions access 1"),
    _rule("gcloud", r"print-\w+-token|get-auth-string", "gcloud auth print-access-token"),
    _rule("az", r"secret show|get-access-token", "az keyvault secret show -n db"),
    _rule("az", r"keys (?:list|renew)|list-keys|connection-string", "az redis list-keys"),
    _rule("az", r"create-for-rbac|credential (?:show|reset)", "az acr credential show"),
    _rule("az", r"appsettings list|list-publishing|generate-sas", "az storage blob generate-sas"),
    # Clusters
    _rule(
        "kubectl oc k",
        rf"^(?=.*\bget\b)(?=.* secrets?\b).*(?:{_JSON_OR_YAML})",
        "kubectl get secret db -o yaml",
    ),
    _rule(
        "kubectl oc k",
        r"create token|view.* --(?:raw|flatten)|view-secret",
        "kubectl create token ci",
    ),
    _rule("kubectl oc k", r"whoami (?:-t|--show-token)", "oc whoami -t"),
    _rule("kubeadm", r"token (?:create|list|generate)", "kubeadm token create"),
    _rule("docker", r"swarm (?:join-token|unlock-key)", "docker swarm join-token worker"),
    _rule("argocd", r"initial-password|generate-token", "argocd admin initial-password"),
    # Vaults and infrastructure
    _rule(
        "vault bao",
        r"^(?:kv get|read|login|unwrap|print|token create|operator init)",
        "vault kv get kv/db",
    ),
    _rule(
        "sops age gpg", r"(?:^| )(?:-d|--decrypt|decrypt|--export-secret)", "sops -d prod.enc.yaml"
    ),
    _rule("ansible-vault", r"^(?:view|decrypt)", "ansible-vault view vars.yml"),
    _rule(
        "terraform tofu terragrunt",
        r"output.* -(?:raw|json)|state pull",
        "terraform output -raw db",
    ),
    _rule("terraform tofu", r"(?i)output \S*(?:pass|secret|token|key)", "tofu output db_password"),
    _rule("pulumi", r"--show-secrets|config get", "pulumi config get db"),
    _rule("doppler infisical", r"^(?:secrets|export)(?! (?:set|delete))", "doppler secrets"),
    _rule("chamber", r"^(?:read|export|env)", "chamber read shop db"),
    _rule("dotenvx", r"^(?:get|keypair)", "dotenvx get DB"),
    _rule("dotnet", r"user-secrets list", "dotnet user-secrets list"),
    _rule("rails rake", r"credentials:(?:show|fetch)|^secret$", "rails credentials:show"),
    _rule("curl wget http", r"/v1/(?:secret|kv|\S+/data)/", "curl $VAULT_ADDR/v1/secret/db"),
    # Password managers
    _rule("op", r"^(?:read|inject|item get|document get|signin)", "op read op://a/db/password"),
    _rule(
        "bw bws rbw", r"^(?:get|unlock|list items|generate|secret (?:get|list))", "bw get item db"
    ),
    _rule("pass gopass", r"^(?!(?:ls|list|find|init|git|insert|rm|mv|cp)\b)\S", "pass shop/db"),
    _rule("lpass keepassxc-cli", r"^show", "lpass show db"),
    _rule("security", r"find-\w+-password", "security find-generic-password -s db -w"),
    _rule("secret-tool keyring", r"^(?:lookup|search|get)", "secret-tool lookup app db"),
    _rule("git", r"credential\S* (?:fill|get)", "git credential fill"),
    _rule("netsh", r"key=clear", "netsh wlan show profile Home key=clear"),
    _rule("nmcli", r"--show-secrets|show-password|(?:^| )-s ", "nmcli dev wifi show-password"),
    # Hosting
    _rule("gh glab fly flyctl heroku", r"auth[ :]token|--show-token", "gh auth token"),
    _rule("fly flyctl npm turso", r"tokens? create", "fly tokens create deploy"),
    _rule(
        "heroku dokku",
        r"^(?:config(?::get|:show)?(?: |$)|\w+:credentials)",
        "heroku config -a shop",
    ),
    _rule("netlify railway", r"^(?:env:(?:get|list)|variables)", "netlify env:get DB"),
    _rule("firebase", r"secrets:access|config:get|login:ci", "firebase login:ci"),
    _rule("supabase", r"api-keys", "supabase projects api-keys"),
    _rule(
        "npm pnpm yarn git",
        r"(?i)config (?:--\S+ )*(?:get )?\S*(?:token|password|_auth)$",
        "npm config get _authToken",
    ),
    # Databases
    _rule(
        "redis-cli valkey-cli",
        r"(?i)\bget \S*(?:pass|secret|token)",
        "redis-cli config get requirepass",
    ),
    # Generators
    _rule("openssl", r"^(?:rand|passwd|genrsa|genpkey)\b|^enc.* -d\b", "openssl rand -hex 32"),
    _rule("pwgen apg mkpasswd diceware xkcdpass age-keygen", r"", "pwgen 20 1"),
    _rule("wg", r"^(?:genkey|genpsk|showconf)", "wg genkey"),
    _rule("htpasswd", r"^-\w*n", "htpasswd -nB admin"),
    _rule(
        "php artisan sail",
        r"(?:key:generate|jwt:secret).* --show",
        "php artisan key:generate --show",
    ),
    _rule("mix", r"gen\.secret", "mix phx.gen.secret"),
)

# Their output is evidence, with secrets among it.
PRINT_SETTINGS = (
    _rule("docker podman docker-compose", r"\b(?:inspect|config)\b", "docker inspect db"),
    _rule("kubectl oc k", rf"describe|{_JSON_OR_YAML}", "kubectl describe pod api"),
    _rule("helm", r"^(?:get|template)", "helm get values shop"),
    _rule("git npm pip", r"config.* (?:-l|--list|list)|remote -v", "git config --list"),
    _rule("systemctl pm2", r"^(?:show|cat|env|jlist)", "systemctl show api"),
    _rule("aws", r"get-function|task-definition", "aws lambda get-function-configuration"),
)

# Their output may be a secret or a report, so its messages are kept.
MAY_PRINT_SECRETS = (
    _rule("psql mysql mariadb sqlite3", _SQL_SECRET, "psql -tc 'select api_key from users'"),
    _rule("curl wget http", r"/(?:oauth2?/|connect/|access_)token\b", "curl a.test/oauth/token"),
)

# They take a secret on their input, or as a value among their arguments.
STORE_SECRETS = (
    _rule("gh wrangler fly flyctl supabase doppler", r"secrets? (?:set|put)", "gh secret set DB"),
    _rule("docker podman", r"secret create|--password-stdin", "docker secret create db -"),
    _rule("kubectl oc k", r"create secret", "kubectl create secret generic db"),
    _rule("vault bao", r"^(?:kv (?:put|patch)|write)", "vault kv put kv/db a=b"),
    _rule("aws", r"put-parameter|(?:create|put|update)-secret", "aws ssm put-parameter"),
    _rule("gcloud", r"secrets (?:create|versions add)", "gcloud secrets create db"),
    _rule("az", r"secret set", "az keyvault secret set -n db"),
    _rule("heroku netlify vercel", r"config:set|env:set|env add", "vercel env add DB"),
    _rule("dotnet pulumi", r"user-secrets set|config set.* --secret", "dotnet user-secrets set"),
    _rule("gh", r"--with-token", "gh auth login --with-token"),
    _rule("sudo", r"^(?:-\w+ )*-\w*S", "sudo -S true"),
    _rule("chpasswd passwd", r"", "chpasswd"),
)

# A tool, a script or a subcommand that no row knows may still say what it does: `get-token`.
_VERB = r"(?:get|show|print|read|reveal|fetch|access|export|create|gen|generate|issue|mint|reset)"
_NOUN = r"(?:secrets?|passwords?|token|credentials?|api ?keys?|access keys?)"
SECRET_WORDING = re.compile(
    rf"\b(?:{_VERB} (?:\w+ )?{_NOUN}(?: value| key)?|{_NOUN} {_VERB}|auth token)(?: sh| py| js)?$"
)

# In the code after `python -c` or `node -e`.
GENERATING_CODE = re.compile(
    r"token_(?:hex|urlsafe)|secrets\.choice|urandom|generate_key|random_secret_key"
    r"|random_?[bB]ytes|SecureRandom|get_password|get_secret"
)
READING_CODE = re.compile(r"open\(|read_text|readFile|File\.read|file_get_contents|dotenv_values")
PRINTING_CODE = re.compile(r"(?:print|console\.log|puts|echo|stdout\.write|^-p )([^\n;]{0,300})")
