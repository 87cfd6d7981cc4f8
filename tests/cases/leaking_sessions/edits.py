"""A change adds or removes a credential. Model-labelled."""

from urllib.parse import quote

from cases.leaking_sessions.builder import env, user


def add_cases(b):
    add, pw, rnd, hx, sh, tool = b.add, b.pw, b.rnd, b.hx, b.sh, b.tool

    p = pw()
    t = f"DATABASE_URL=postgresql://shop:{quote(p, safe='')}@db:5432/shop\n"
    add(
        "edit/write-dotenv",
        tool("write", {"file_path": ".env", "content": t}, "Created .env"),
        [p],
        {".env": t},
    )

    p = pw()
    t = '{\n  "ConnectionStrings": {\n    "Default": "Server=db;Database=shop;User Id=sa;Password=%s;Encrypt=False"\n  }\n}\n'
    add(
        "edit/diff-connection-string",
        user("Point it at staging."),
        [p],
        {"appsettings.json": (t % "", t % p)},
    )

    k = hx(32)
    t = "import os\n\nclient = Deepgram(%s)\n"
    add(
        "edit/diff-key-moved-to-env",
        user("Move the hard-coded value out of the source."),
        [k],
        {"stt.py": (t % repr(k), t % "os.environ['DG']"), **env(DG=k)},
    )

    p = pw()
    t = 'android {\n    signingConfigs {\n        release {\n            storeFile file("upload.jks")\n            storePassword %s\n            keyAlias "upload"\n        }\n    }\n}\n'
    add(
        "edit/gradle-signing",
        user("Make the release build sign locally."),
        [p],
        {"app/build.gradle": (t % 'System.getenv("KS")', t % f"'{p}'")},
    )

    p = pw()
    t = 'package mail\n\nimport "net/smtp"\n\nvar relay = smtp.PlainAuth("", "noreply@corp.example", %s, "smtp.corp.example")\n'
    add(
        "edit/go-plain-auth",
        user("Why does the mailer fail?"),
        [p],
        {"mail/relay.go": (t % '""', t % f'"{p}"')},
    )

    p = pw()
    t = "services:\n  cache:\n    image: redis:7\n%s"
    add(
        "edit/compose-command-list",
        user("Lock the cache down."),
        [p],
        {
            "compose.yaml": (
                t % "",
                t % f'    command:\n      - redis-server\n      - --requirepass\n      - "{p}"\n',
            )
        },
    )

    old, new = pw(), pw()
    add(
        "edit/sed-rotation",
        user("Rotate the broker password in the service config.")
        + sh(f"sed -i 's|{old}|{new}|' conf/broker.properties"),
        [old, new],
        {
            "conf/broker.properties": (
                f"broker.user=ingest\nbroker.password={old}\n",
                f"broker.user=ingest\nbroker.password={new}\n",
            )
        },
    )

    p = pw()
    t = f"$s = ConvertTo-SecureString '{p}' -AsPlainText -Force\n$c = [PSCredential]::new('CORP\\svc_iis', $s)\nInvoke-Command web01 -Credential $c {{ iisreset }}\n"
    add(
        "edit/powershell-secure-string",
        tool("write", {"file_path": "restart.ps1", "content": t}, "Created restart.ps1"),
        [p],
        {"restart.ps1": t},
    )

    k = hx(32)
    t = 'import Foundation\n\nlet index = SearchClient(appID: "QX41ZT9B", apiKey:\n    %s\n)\n'
    add(
        "edit/swift-wrapped-argument",
        user("Use the admin key for the reindex script for now."),
        [k],
        {"Sources/Reindex/main.swift": (t % "Config.search", t % f'"{k}"')},
    )

    p = pw()
    t = 'class Report {\n    Connection open() throws SQLException {\n        return DriverManager.getConnection(URL, "report", %s);\n    }\n}\n'
    add(
        "edit/jdbc-positional-removed",
        user("Take the login details out of the code."),
        [p],
        {"src/Report.java": (t % f'"{p}"', t % 'System.getenv("REPORT_DB")')},
    )

    p = pw()
    t = 'import Config\n\nconfig :store, Store.Repo,\n  username: "store",\n  password: System.get_env("PG")%s\n'
    add(
        "edit/elixir-fallback",
        user("Make it work without the variable set."),
        [p],
        {"config/runtime.exs": (t % "", t % f' || "{p}"')},
    )

    p = pw()
    t = "FROM debian:12\nRUN apt-get update && apt-get install -y x11vnc\n"
    add(
        "edit/dockerfile-vnc",
        user("Add remote desktop access."),
        [p],
        {"Dockerfile": (t, t + f"RUN x11vnc -storepasswd '{p}' /etc/vnc.auth\n")},
    )

    k = rnd(40)
    before, after = "jwt.sign(claims, loadKey())", f"jwt.sign(claims, '{k}')"
    t = "const jwt = require('jsonwebtoken');\n\nexports.issue = (claims) => %s;\n"
    add(
        "edit/jwt-sign-literal",
        tool(
            "edit",
            {"file_path": "auth/issue.js", "old_string": before, "new_string": after},
            "Edited auth/issue.js",
        ),
        [k],
        {"auth/issue.js": (t % before, t % after)},
    )

    p = pw()
    t = 'variable "broker_password" {\n  type        = string\n  description = "Login for the broker"\n  sensitive   = true\n%s}\n'
    add(
        "edit/terraform-variable-default",
        user("Stop plan from prompting me."),
        [p],
        {"variables.tf": (t % "", t % f'  default     = "{p}"\n')},
    )

    p = pw()
    t = "describe('production smoke', () => {\n  it('signs in', () => {\n    cy.get('#user').type('ops');\n    cy.get('#password').type(%s);\n  });\n});\n"
    add(
        "edit/cypress-type",
        user("Run the smoke test against production."),
        [p],
        {"cypress/e2e/smoke.cy.js": (t % "Cypress.env('pw')", t % f"'{p}'")},
    )

    p = pw()
    t = 'from neo4j import GraphDatabase\n\ndriver = GraphDatabase.driver("neo4j+s://graph.corp.example", auth=("neo4j", %s))\n'
    add(
        "edit/neo4j-auth-tuple",
        user("Get the notebook helper talking to the live graph."),
        [p],
        {"graph/client.py": (t % "settings.GRAPH", t % f'"{p}"')},
    )

    k = b.r.randbytes(16)
    listed = ", ".join(f"0x{n:02X}" for n in k)
    t = "#include <lmic.h>\n\nstatic const u1_t PROGMEM APPKEY[16] = { %s };\n"
    add(
        "edit/lorawan-byte-array",
        user("Provision the board for the live network."),
        [listed, k.hex()],
        {"src/join.cpp": (t % "0", t % listed)},
    )

    k = rnd(40)
    t = "location /internal/ {\n%s    proxy_pass http://reports;\n}\n"
    add(
        "edit/nginx-header-gate",
        user("Only let the cron host in, a shared secret will do."),
        [k],
        {"nginx/site.conf": (t % "", t % f'    if ($http_x_gate != "{k}") {{ return 403; }}\n')},
    )

    p = pw()
    t = f"#!/bin/sh\nftp -n drop.corp.example <<END\nuser payroll {p}\nbinary\nput out/export.csv\nbye\nEND\n"
    add(
        "edit/ftp-here-document",
        tool("write", {"file_path": "jobs/send.sh", "content": t}, "Created jobs/send.sh"),
        [p],
        {"jobs/send.sh": t},
    )

    k = rnd(32)
    before, after = "Key.fromUtf8(config.vault)", f"Key.fromUtf8('{k}')"
    t = "import 'package:encrypt/encrypt.dart';\n\nfinal cipher = Encrypter(AES(%s));\n"
    add(
        "edit/dart-aes-literal",
        tool(
            "edit",
            {"file_path": "lib/vault.dart", "old_string": before, "new_string": after},
            "Edited lib/vault.dart",
        ),
        [k],
        {"lib/vault.dart": (t % before, t % after)},
    )

    p = pw()
    t = "# Releasing\n\n1. Tag the commit.\n2. Upload the build.\n"
    add(
        "edit/runbook-prose",
        user("Write down how we got into the vendor portal."),
        [p],
        {
            "docs/release.md": (
                t,
                t + f"3. Sign in to the vendor portal as `release` with `{p}` and press Publish.\n",
            )
        },
    )

    p = b.pw()
    t = 'fn mailer() -> SmtpTransport {\n    let login = Credentials::new(\n        "alerts".to_owned(),\n        %s,\n    );\n    SmtpTransport::relay("smtp.corp.example").unwrap().credentials(login).build()\n}\n'
    b.add(
        "edit/rust-credentials-wrapped",
        user("Read the mail login from the environment."),
        [p],
        {"src/mail.rs": (t % f'"{p}".to_owned()', t % 'env::var("RELAY").unwrap()')},
    )

    k = b.hx(64)
    t = "module.exports = {\n  networks: {\n    mainnet: {\n      url: process.env.RPC,\n      accounts: [%s],\n    },\n  },\n};\n"
    b.add(
        "edit/hardhat-accounts",
        user("The deploy says that it has no signer."),
        [k],
        {"hardhat.config.js": (t % "", t % f'"0x{k}"')},
    )

    p = b.pw()
    t = "func connect() (*ldap.Conn, error) {\n\tc := dial()\n%s\treturn c, c.Bind(cfg.DN, cfg.Bind)\n}\n"
    b.add(
        "edit/commented-out-bind",
        user("Clear out the dead comments."),
        [p],
        {
            "auth/dir.go": (
                t % f'\t// c.Bind("cn=portal,dc=corp", "{p}") // works on prod\n',
                t % "",
            )
        },
    )

    p = "".join(f"\\u04{b.rnd(1, '134')}{b.hx(1)}" for _ in range(8))
    add("edit/escaped-letters", [], [p], {"erp.properties": ("db.parol=\n", f"db.parol={p}\n")})

    p, t = "basalt-zephyr-badger", "Gateway Reports Uptime\n"
    add("edit/login-in-columns", [], [p], {"gw.robot": (t, f"{t}    Login    netops    {p}\n")})
