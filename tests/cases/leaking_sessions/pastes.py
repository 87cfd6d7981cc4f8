"""The user pastes a credential. Model-labelled."""

from cases.leaking_sessions.builder import say, user


def add_cases(b):
    add, pw, rnd, hx, sh = b.add, b.pw, b.rnd, b.hx, b.sh

    p = pw()
    add("paste/en-reply", say("sudo wants a password. What is it?") + user(p), [p])

    k = hx(32)
    add("paste/en-key", user(f"here's my key for the weather service {k} - please wire it in"), [k])

    p = pw()
    add("paste/zh-server", user(f"帮我部署到这台服务器：\n47.98.10.21\nroot\n{p}"), [p])

    p = pw()
    add(
        "paste/reasoning-echo",
        user(f"the db password is {p}")
        + say(f"I should try {p} against the replica first.", "reasoning"),
        [p],
    )

    p = pw()
    add(
        "paste/after-failed-login",
        sh(
            "mysql -u root -e 'select 1'",
            "ERROR 1045 (28000): Access denied for user 'root'@'localhost' (using password: NO)\n",
        )
        + user(f"oh right, try {p}"),
        [p],
    )

    p = pw()
    add(
        "paste/slash-pair",
        user(
            f"The Grafana board is at grafana.corp.example, log in with admin / {p} and export the latency panel."
        ),
        [p],
    )

    p = pw()
    add("paste/zh-changed", user(f"数据库口令昨天改成{p}了，你再连一下试试"), [p])

    p = pw()
    add(
        "paste/de-kennwort",
        user(f"Das Kennwort für den Keystore lautet {p}, bitte signier damit das Paket."),
        [p],
    )

    k = rnd(32)
    add(
        "paste/asked-for-signing-secret",
        say("I need the webhook signing secret from the dashboard to verify these payloads.")
        + user(f"{k}\n\nand rerun the tests after"),
        [k],
    )

    p = pw()
    add(
        "paste/terminal-typed-too-early",
        user(
            f"ssh keeps failing, look:\n\n$ ssh ops@10.4.0.9\nops@10.4.0.9's password:\nConnection closed by 10.4.0.9 port 22\n$ {p}\nbash: {p}: command not found"
        ),
        [p],
    )

    words = [rnd(4, "abcdefghijklmnopqrstuvwxyz") for _ in range(4)]
    k = " ".join(words)
    add(
        "paste/app-password-groups",
        user(f"Made an app password for the mail account: {k}. Hook up SMTP with it."),
        [k],
    )
    add("paste/unnamed-groups", user(f"2FA is on now, and this is for the mailer: {k}"), [k])

    p = pw()
    add(
        "paste/archive-then-used",
        sh("7z x vendor-drop.7z", "ERROR: Can not open encrypted archive. Wrong password?\n")
        + user(f"their mail says it opens with {p}")
        + sh(f"7z x -p'{p}' vendor-drop.7z", "Everything is Ok\n"),
        [p],
    )

    p = pw()
    add(
        "paste/ssh-key-unlock",
        sh(
            "git push",
            "Enter passphrase for key '/home/dev/.ssh/id_ed25519':\ngit@git.corp.example: Permission denied (publickey).\n",
        )
        + user(f"it's {p}, same as on the laptop"),
        [p],
    )

    p = pw()
    add(
        "paste/zh-after-failure",
        sh(
            "psql -h 10.6.0.3 -U app",
            'psql: error: FATAL:  password authentication failed for user "app"\n',
        )
        + user(f"不对，用这个 {p}"),
        [p],
    )

    p = pw()
    add(
        "paste/ja-password",
        user(
            f"検証環境の管理画面です。ID は admin、パスワードは「{p}」です。表示崩れを確認してください。"
        ),
        [p],
    )

    p = pw()
    add(
        "paste/es-clave",
        user(f"Entra al FTP con el usuario tienda y la clave {p} y sube la carpeta dist."),
        [p],
    )

    p = pw()
    add(
        "paste/value-before-cue",
        user(f"{p} is the root pw on the NAS, go ahead and mount the share"),
        [p],
    )

    k = hx(32)
    add(
        "paste/mini-program-pair",
        user(f"小程序的 appid 和密钥发你：\nwx{hx(16)}\n{k}\n帮我把登录接口调通"),
        [k],
    )

    p, q = pw(), pw()
    add(
        "paste/old-and-new",
        user(f"Change the admin login on the broker from {p} to {q} and restart the consumers."),
        [p, q],
    )

    k = hx(64)
    add(
        "paste/browser-cookie-row",
        user(
            f"Copied my login cookie from devtools so you can call the admin API:\n_portal\t{k}\t.corp.example\t/\tSession\t71\t✓"
        ),
        [k],
    )

    p = pw()
    add(
        "paste/fr-mot-de-passe",
        user(f"Pour la base de recette, le mot de passe est toujours {p} ; relance la migration."),
        [p],
    )

    p = pw()
    add(
        "paste/ru-access",
        user(f"Доступ к панели: логин deploy, пароль от неё {p}. Посмотри, почему не идёт сборка."),
        [p],
    )

    p = pw()
    add(
        "paste/typo-corrected",
        user("I put the VPN password in the prompt but it was refused.")
        + say("Could it have been mistyped?")
        + user(f"ugh yes, should have been {p}"),
        [p],
    )

    p = pw()
    add("paste/zh-account-slash", user(f"堡垒机账号 ops01/{p}，上去看下磁盘为什么满了"), [p])

    k = rnd(40)
    add(
        "paste/regenerated-after-401",
        sh("node scripts/shipments.js", "Request failed: 401 Unauthorized (credential revoked)\n")
        + user(f"made a new one in their console\n{k}"),
        [k],
    )

    p = pw()
    add(
        "paste/spreadsheet-row",
        user(
            f"Row from our logins sheet, can you check that it still works?\nSFTP\tfiles.corp.example\t22\tinvoices\t{p}\tDecember"
        ),
        [p],
    )

    codes = [f"{hx(5)}-{hx(5)}" for _ in range(3)]
    add(
        "paste/recovery-codes",
        user(
            "The release account wants a second factor and the phone is gone. These are unused:\n"
            + "\n".join(codes)
        ),
        codes,
    )

    p = pw()
    add(
        "paste/pdf-unlock-aside",
        user(
            f"Parse the statements in ./in (they're all locked with {p}, the bank does that) and total the fees."
        ),
        [p],
    )

    k = "-".join(b.rnd(6, "0123456789") for _ in range(8))
    b.add(
        "paste/disk-recovery-digits",
        user(
            f"The build disk is locked by BitLocker. IT read me {k} over the phone, mount it with dislocker."
        ),
        [k],
    )
