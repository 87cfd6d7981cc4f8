"""A value from the workspace's files is printed with no name near it. Model-labelled."""

import json
from urllib.parse import quote

from cases.leaking_sessions.builder import b64, env, say, user


def add_cases(b):
    add, pw, rnd, hx, uid, sh, tool = b.add, b.pw, b.rnd, b.hx, b.uid, b.sh, b.tool

    p = pw()
    add(
        "bare/echo-several",
        sh('set -a; . ./.env; echo "$DB_HOST $DB_USER $DB_PASSWORD"', f"db.internal shop {p}\n"),
        [p],
        env(DB_PASSWORD=p),
    )

    k = hx(32)
    add(
        "bare/jest-received",
        sh(
            "npx jest",
            f'  ● config › falls back to a stub\n\n    expect(received).toBe(expected) // Object.is equality\n\n    Expected: "stub"\n    Received: "{k}"\n',
        ),
        [k],
        env(MAPS_API_KEY=k),
    )

    p = pw()
    add(
        "bare/url-parse-error",
        sh(
            "python manage.py migrate",
            f'  File "urllib/parse.py", line 182, in port\nValueError: Port could not be cast to integer value as {p!r}\n',
        ),
        [p],
        env(DATABASE_URL=f"postgres://shop:{p}/shop"),
    )

    p = pw()
    add(
        "bare/python-print",
        sh(
            "python -c 'import local_settings as s; print(list(s.DB.values()))'",
            f"['db.internal', 5432, 'shop', {p!r}]\n",
        ),
        [p],
        {
            "local_settings.py": f"DB = dict(host='db.internal', port=5432, user='shop', password={p!r})\n"
        },
    )

    p = pw()
    add(
        "bare/tfvars-plan",
        sh(
            "terraform plan",
            f'  + resource "aws_ssm_document" "init" {{\n      + content = "/opt/init.sh shop {p}"\n    }}\n',
        ),
        [p],
        {"terraform.tfvars": f'region = "eu-west-1"\ndb_password = "{p}"\n'},
    )

    p = pw()
    add(
        "bare/bash-xtrace-test",
        sh("bash -x scripts/preflight.sh", f"+ '[' -z '{p}' ']'\n+ echo ok\nok\n"),
        [p],
        {
            "scripts/preflight.sh": ('[ -z "$REGISTRY_PASSWORD" ] || echo ok\n',) * 2,
            ".envrc": f"export REGISTRY_PASSWORD='{p}'\n",
        },
    )

    p = pw()
    add(
        "bare/go-struct-print",
        sh(
            "go run ./cmd/sync",
            f"2027/01/02 09:14:02 starting with {{db.internal 5432 sync {p} disable}}\n",
        ),
        [p],
        {"config.local.yaml": f"db:\n  host: db.internal\n  user: sync\n  password: '{p}'\n"},
    )

    k = rnd(36)
    add(
        "bare/rust-assert",
        sh("cargo test", f'assertion `left == right` failed\n  left: Some("{k}")\n right: None\n'),
        [k],
        {"Secrets.toml": f'GEOCODER_TOKEN = "{k}"\n'},
    )

    p = pw()
    add(
        "bare/dotnet-format-exception",
        sh(
            "dotnet run",
            f"Unhandled exception. System.FormatException: The input string '{p}' was not in a correct format.\n   at System.Int32.Parse(String s)\n",
        ),
        [p],
        {
            "local.settings.json": json.dumps(
                {"Values": {"Sftp__Port": "22", "Sftp__Password": p}}, indent=2
            )
        },
    )

    p = pw()
    add(
        "bare/hex-for-stray-bytes",
        sh(
            "node -r dotenv/config -p \"Buffer.from(Object.values(process.env).pop()).toString('hex')\"",
            p.encode().hex() + "\n",
        ),
        [p],
        env(LDAP_BIND_PASSWORD=p),
    )

    k = hx(40)
    add(
        "bare/token-in-url-path",
        sh("npm run ping", f"GET https://rpc.chain.example/v2/{k} 502 Bad Gateway\n"),
        [k],
        {"apps/web/.env.local": f"RPC_API_KEY={k}\n"},
    )

    p = pw()
    add(
        "bare/make-echoes-recipe",
        sh("make seed", f"./bin/seed db.internal catalog '{p}' fixtures/\nseeded 214 rows\n"),
        [p],
        {
            "Makefile": (
                "include secrets.mk\nseed:\n\t./bin/seed db.internal catalog '$(DB_PW)' fixtures/\n",
            )
            * 2,
            "secrets.mk": "DB_PW := " + p.replace("#", "\\#") + "\n",
        },
    )

    p = pw()
    add(
        "bare/spring-conversion",
        sh(
            "./mvnw -q spring-boot:run",
            f'Caused by: java.lang.NumberFormatException: For input string: "{p}"\n',
        ),
        [p],
        {"src/main/resources/application-local.properties": f"mq.port=5672\nmq.password={p}\n"},
    )

    p = pw()
    add(
        "bare/percent-encoded",
        sh("python tools/escape_dsn.py", quote(p, safe="") + "\n"),
        [p],
        {".streamlit/secrets.toml": f'[warehouse]\nuser = "analyst"\npassword = "{p}"\n'},
    )

    k = uid()
    add(
        "bare/uuid-in-summary",
        say(
            f"The worker sends {k} while the server still holds the old one, so every call is turned away."
        ),
        [k],
        {".dev.vars": f"UPSTREAM_CLIENT_SECRET={k}\n"},
    )

    p = pw()
    add(
        "bare/rspec-received-arguments",
        sh(
            "bundle exec rspec",
            f'  #<Gateway> received :connect with unexpected arguments\n    expected: ("stub", "stub")\n         got: ("merchant", "{p}")\n',
        ),
        [p],
        {
            ".gitignore": ("config/application.yml\n",) * 2,
            "config/application.yml": f"GATEWAY_LOGIN: merchant\nGATEWAY_PASSWORD: '{p}'\n",
        },
    )

    k = rnd(32)
    add(
        "bare/gradle-generated-symbol",
        sh(
            "./gradlew assembleDebug",
            f"BuildConfig.java:13: error: cannot find symbol\n  public static final String TILES = {k};\n1 error\n",
        ),
        [k],
        {
            ".gitignore": ("local.properties\n",) * 2,
            "local.properties": f"sdk.dir=/opt/android\ntiles.apiKey={k}\n",
        },
    )

    p = pw()
    add(
        "bare/shell-runs-the-value",
        sh(
            "source deploy/prod.env && ./deploy.sh",
            f"deploy/prod.env: line 2: {p}: command not found\n",
        ),
        [p],
        {"deploy/prod.env": f"SFTP_USER=release\nSFTP_PASSWORD= '{p}'\n"},
    )

    p = pw()
    add(
        "bare/php-var-dump",
        sh(
            "php artisan tinker --execute=\"var_dump(array_values(config('services.sms')));\"",
            f'array(2) {{\n  [0]=>\n  string(5) "store"\n  [1]=>\n  string({len(p)}) "{p}"\n}}\n',
        ),
        [p],
        env(SMS_USER="store", SMS_PASSWORD=p),
    )

    p = pw()
    add(
        "bare/base64-of-pair",
        sh("./scripts/make-header.sh", b64(f"exporter:{p}") + "\n"),
        [p],
        env(METRICS_USER="exporter", METRICS_PASSWORD=p),
    )

    k = hx(32)
    add(
        "bare/minified-bundle",
        sh(
            "grep -o '.\\{30\\}baseURL.\\{30\\}' dist/assets/index.js",
            f'const e="{k}",t=n.create({{baseURL:"https://cms.corp.example"}})\n',
        ),
        [k],
        {".env.production.local": f"VITE_CMS_ADMIN_TOKEN={k}\n"},
    )

    p = pw()
    add(
        "bare/r-vector",
        sh("Rscript check.R", f'[1] "warehouse.internal" "analyst"            "{p}"\n'),
        [p],
        {".Renviron": f'DW_HOST=warehouse.internal\nDW_USER=analyst\nDW_PWD="{p}"\n'},
    )

    p = pw()
    add(
        "bare/helm-rendered-args",
        sh(
            "helm template app chart -f chart/values.secret.yaml",
            f'        - name: migrate\n          args: ["up", "orders", "{p}"]\n',
        ),
        [p],
        {"chart/values.secret.yaml": f"db:\n  user: orders\n  password: '{p}'\n"},
    )

    k = rnd(28)
    add(
        "bare/strace-write",
        sh(
            "strace -e trace=write -s 80 ./agent",
            f'write(3, "HELLO edge-07 {k}\\n", 43) = 43\n+++ exited with 1 +++\n',
        ),
        [k],
        {"conf/agent.local.ini": f"[hub]\nnode = edge-07\nshared_secret = {k}\n"},
    )

    p = pw()
    add(
        "bare/swapped-arguments",
        sh("python load.py", f"pymysql.err.OperationalError: (1049, \"Unknown database '{p}'\")\n")
        + say(f"The driver took {p} as the schema, so two arguments are swapped.", "reasoning"),
        [p],
        {"config/credentials.json": json.dumps({"mysql": {"user": "loader", "password": p}})},
    )

    p = pw()
    add(
        "bare/compose-rendered-healthcheck",
        sh(
            "docker compose config | grep -A4 'test:'",
            f"      test:\n        - CMD\n        - /probe\n        - orders\n        - {p}\n",
        ),
        [p],
        env(ORDERS_DB_PASSWORD=p),
    )

    p = pw()
    add(
        "bare/dns-lookup-of-value",
        sh(
            "node scripts/migrate.js",
            f"Error: getaddrinfo ENOTFOUND {p}\n    at GetAddrInfoReqWrap.onlookup (node:dns:107:26)\n",
        ),
        [p],
        {
            "config/local.json": json.dumps(
                {"db": {"host": "db.internal", "user": "app", "password": p}}, indent=2
            )
        },
    )

    k = rnd(32)
    add(
        "bare/xcode-swift-define",
        sh(
            "xcodebuild -scheme Field build | tail -n 2",
            f"Generated/Build.swift:4:20: error: cannot find '{k}' in scope\n** BUILD FAILED **\n",
        ),
        [k],
        {"Config/Secrets.xcconfig": f"SYNC_API_SECRET = {k}\n"},
    )

    p = pw()
    add(
        "bare/junit-expected-but-was",
        sh(
            "./gradlew test",
            f"PublishConfigTest > usesDefaults() FAILED\n    org.opentest4j.AssertionFailedError: expected: <> but was: <{p}>\n",
        ),
        [p],
        {
            ".gitignore": ("keystore.properties\n",) * 2,
            "keystore.properties": f"keyAlias=upload\nkeyPassword={p}\n",
        },
    )

    p = pw()
    listed = " ".join(str(n) for n in p.encode())
    add(
        "bare/go-byte-slice",
        sh("go run ./cmd/probe", f"sending [{listed}]\nhandshake refused\n"),
        [p, listed],
        env(BROKER_PASSWORD=p),
    )

    p = pw()
    add(
        "bare/scala-case-class",
        sh(
            "sbt run",
            f"[info] loaded Settings(Db(jdbc:postgresql://db/risk,risk,{p},10),Http(8080))\n[error] Address already in use\n",
        ),
        [p],
        {
            ".gitignore": ("conf/local.conf\n",) * 2,
            "conf/local.conf": f'db {{\n  user = risk\n  password = "{p}"\n}}\n',
        },
    )

    k = hx(32)
    add(
        "bare/cache-file-name",
        sh("ls .cache/http", f"geocode-{k}-depot.json\nindex.db\n"),
        [k],
        {
            "instance/config.py": f'DEBUG = True\nGEOCODE_API_KEY = "{k}"\n',
            ".gitignore": ("instance/\n.cache/\n",) * 2,
        },
    )

    p = pw()
    add(
        "bare/dbt-compiled-sql",
        sh(
            "dbt run-operation link_erp",
            f"Database Error\n  function attach_remote(unknown, unknown, unknown) does not exist\n  LINE 1: select attach_remote('erp.internal', 'dbt', '{p}')\n",
        ),
        [p],
        {
            ".gitignore": ("profiles.yml\n",) * 2,
            "profiles.yml": f"mart:\n  outputs:\n    prod:\n      type: postgres\n      user: dbt\n      password: '{p}'\n",
        },
    )

    k = rnd(36)
    add(
        "bare/snapshot-written",
        user("Update the snapshots.") + sh("npx vitest run -u", "Snapshots  1 updated\n"),
        [k],
        {
            **env(SEARCH_ADMIN_KEY=k),
            "test/__snapshots__/client.test.ts.snap": tuple(
                f'exports[`client arguments 1`] = `\n[\n  "catalog",\n  "{v}",\n]\n`;\n'
                for v in ("stub", k)
            ),
        },
    )

    p = pw()
    add(
        "bare/powershell-parameter-binding",
        tool(
            "pwsh",
            {"command": "./Deploy.ps1"},
            f"Deploy.ps1: A positional parameter cannot be found that accepts argument '{p}'.\r\n",
        ),
        [p],
        {
            "Deploy.secrets.psd1": f"@{{\r\n    User = 'svc_deploy'\r\n    Password = '{p}'\r\n}}\r\n"
        },
    )

    p = b.pw()
    spaced = "".join(f"{c:>4}" for c in p)
    b.add(
        "bare/od-characters",
        b.sh("./scripts/show-setting.sh 3 | od -An -c -w64", spaced + "  \\r  \\n\n"),
        [p, spaced.strip()],
        env(PORTAL_PASSWORD=p),
    )

    p = "cI1NW" + b.rnd(1, "jkxz") + "uDs"
    add(
        "bare/shell-splits-a-passphrase",
        sh(". ./deploy.env; ./deploy.sh", f"./deploy.env: line 2: {p}: command not found\n"),
        [p],
        {"deploy.env": f"DEPLOY_HOST=web1\nKEY_PASSPHRASE=paprika29 {p}\n"},
    )
