"""A command prints a credential. Model-labelled."""

import json

from cases.leaking_sessions.builder import LOWER, URLSAFE, b64, say, user


def add_cases(b):
    add, pw, rnd, hx, uid, sh = b.add, b.pw, b.rnd, b.hx, b.uid, b.sh

    p, k = pw(), "sk-" + hx(32)
    add(
        "cmd/env",
        sh(
            "docker exec api env",
            f"HOSTNAME=3f1c2a\nPATH=/usr/bin:/bin\nPGPASSWORD={p}\nDEEPSEEK_API_KEY={k}\nLANG=C.UTF-8\n",
        ),
        [p, k],
    )

    p = pw()
    add(
        "cmd/docker-inspect",
        sh(
            "docker inspect db",
            json.dumps(
                [
                    {
                        "Config": {
                            "Env": [f"MYSQL_ROOT_PASSWORD={p}", "MYSQL_DATABASE=shop"],
                            "Image": "mysql:8",
                        }
                    }
                ],
                indent=4,
            ),
        ),
        [p],
    )

    p = pw()
    add(
        "cmd/kubectl-secret-json",
        sh(
            "kubectl get secret shop -o json",
            json.dumps(
                {
                    "apiVersion": "v1",
                    "data": {"db": b64(p)},
                    "kind": "Secret",
                    "metadata": {"name": "shop"},
                    "type": "Opaque",
                },
                indent=4,
            ),
        ),
        [p],
    )

    p = pw()
    add(
        "cmd/aws-ssm",
        sh(
            "aws ssm get-parameter --name /prod/shop/db --with-decryption",
            json.dumps(
                {
                    "Parameter": {
                        "Name": "/prod/shop/db",
                        "Type": "SecureString",
                        "Value": p,
                        "Version": 3,
                        "DataType": "text",
                    }
                },
                indent=4,
            ),
        ),
        [p],
    )

    p = pw()
    add("cmd/gcloud-secret", sh("gcloud secrets versions access latest --secret=shop-db", p), [p])

    p = pw()
    add(
        "cmd/az-keyvault",
        sh(
            "az keyvault secret show --vault-name shop -n sql-admin",
            json.dumps(
                {
                    "attributes": {"enabled": True},
                    "contentType": None,
                    "id": f"https://shop.vault.azure.net/secrets/sql-admin/{hx(32)}",
                    "managed": None,
                    "name": "sql-admin",
                    "tags": {},
                    "value": p,
                },
                indent=2,
            ),
        ),
        [p],
    )

    k = uid()
    add(
        "cmd/npmrc",
        sh(
            "npm whoami; cat ~/.npmrc",
            f"npm error code E401\nregistry=https://npm.corp.example/\n//npm.corp.example/:_authToken={k}\n",
        ),
        [k],
        {"~/.npmrc": f"//npm.corp.example/:_authToken={k}\n"},
    )

    p = pw()
    add(
        "cmd/ps-aux",
        sh(
            "ps aux | grep -E 'mongo|celery'",
            f"app  812  0.3  1.2 81234 20344 ?  S  09:12  0:01 mongodump --host db -u backup -p {p} --out /backup\n",
        ),
        [p],
    )

    p = pw()
    add("cmd/vault-field", sh("vault kv get -field=primary kv/ledger/db", p), [p])

    p = pw()
    add("cmd/macos-keychain", sh("security find-generic-password -s notary -w", p + "\n"), [p])

    p = pw()
    add(
        "cmd/argocd-initial-admin",
        sh(
            "argocd admin initial-password -n argocd",
            f"{p}\n\n This password must be only used for first time login.\n",
        ),
        [p],
    )

    k = hx(32)
    add(
        "cmd/jenkins-unlock",
        sh("docker exec ci cat /var/jenkins_home/secrets/initialAdminPassword", k + "\n"),
        [k],
    )

    k = b64(b.r.randbytes(32))
    add(
        "cmd/wireguard-genkey",
        sh("wg genkey | tee /etc/wireguard/hub", k + "\n")
        + say(f"Generated {k} for the hub interface."),
        [k],
    )

    p = pw()
    add(
        "cmd/redis-requirepass",
        sh("redis-cli CONFIG GET requirepass", f'1) "requirepass"\n2) "{p}"\n'),
        [p],
    )

    p = pw()
    add("cmd/terraform-output-raw", sh("terraform output -raw rds_master_password", p), [p])

    p = pw()
    add(
        "cmd/sql-settings-rows",
        sh(
            "psql -c 'select * from mail_accounts'",
            f" id |       host        |  login  | password\n----+-------------------+---------+----------\n  1 | smtp.corp.example | noreply | {p}\n(1 row)\n",
        ),
        [p],
    )

    k = uid()
    add(
        "cmd/heroku-auth-token",
        sh("heroku auth:token", f" ›   Warning: token will expire in 30 days\n{k}\n"),
        [k],
    )

    k = (
        rnd(6, "abcdefghijklmnopqrstuvwxyz0123456789")
        + "."
        + rnd(16, "abcdefghijklmnopqrstuvwxyz0123456789")
    )
    add("cmd/kubeadm-token", sh("sudo kubeadm token create --ttl 0", k + "\n"), [k])

    p = pw()
    add(
        "cmd/ansible-vault-view",
        sh("ansible-vault view group_vars/prod/vault.yml", f"---\nvault_pg_replica: '{p}'\n"),
        [p],
    )

    k = hx(40)
    add(
        "cmd/drf-create-token",
        sh(
            "python manage.py drf_create_token reporting",
            f"Generated token {k} for user reporting\n",
        ),
        [k],
    )

    p = pw()
    add(
        "cmd/kubectl-exec-printenv",
        sh(
            "kubectl exec deploy/search -- printenv ES_HOST ELASTIC_PASSWORD",
            f"search-master\n{p}\n",
        ),
        [p],
    )

    p = pw()
    add("cmd/onepassword-read", sh("op read op://Infra/warehouse/credential", p + "\n"), [p])

    p = pw()
    add(
        "cmd/pass-show",
        sh("pass show infra/ipmi", f"{p}\nlogin: ADMIN\nurl: https://10.0.0.20\n"),
        [p],
    )

    p = pw()
    add(
        "cmd/sops-extract",
        sh('sops -d --extract \'["kafka"]["admin"]\' deploy/prod.enc.yaml', p),
        [p],
    )

    k = hx(128)
    add("cmd/rails-secret", sh("bundle exec rails secret", k + "\n"), [k])

    k = rnd(64)
    add("cmd/phoenix-gen-secret", sh("mix phx.gen.secret", k + "\n"), [k])

    p = pw()
    add(
        "cmd/elastic-reset",
        sh(
            "bin/elasticsearch-reset-password -u kibana_system -b",
            f"Password for the [kibana_system] user successfully reset.\nNew value: {p}\n",
        ),
        [p],
    )

    p = pw()
    add(
        "cmd/mysql-temporary",
        sh(
            "sudo grep -i temporary /var/log/mysqld.log",
            f"2027-01-02T08:00:11Z 6 [Note] [MY-010454] [Server] A temporary password is generated for root@localhost: {p}\n",
        ),
        [p],
    )

    p = pw()
    add(
        "cmd/pulumi-config-get", sh("pulumi config get dbAdminPassword --stack prod", p + "\n"), [p]
    )

    p = pw()
    add(
        "cmd/airflow-connections",
        sh(
            "airflow connections list -o plain",
            f"id  conn_id    conn_type  host         schema  login  password  port\n1   warehouse  postgres   dw.internal  dw      etl    {p}  5432\n",
        ),
        [p],
    )

    k = hx(32).upper()
    add(
        "cmd/az-search-admin-key",
        sh(
            "az search admin-key show -g catalog --service-name catalog --query primaryKey -o tsv",
            k + "\n",
        ),
        [k],
    )

    p = pw()
    add(
        "cmd/wlan-profile",
        sh(
            'netsh wlan show profile name="Lab" key=clear',
            f"Security settings\n-----------------\n    Authentication         : WPA2-Personal\n    Security key           : Present\n    Key Content            : {p}\n",
        ),
        [p],
    )

    k = rnd(43, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-")
    add(
        "cmd/oauth-piped-to-jq",
        sh(
            "curl -s https://id.corp.example/oauth/token -d @grant.form | jq -r .refresh_token",
            k + "\n",
        ),
        [k],
    )

    p = pw()
    add(
        "cmd/wp-config-get",
        sh("ssh web1 'cd /srv/www && wp config get DB_PASSWORD'", p + "\n"),
        [p],
    )

    p = pw()
    add("cmd/bitwarden-get", sh("bw get password staging-bastion", p), [p])

    p = pw()
    add("cmd/doppler-plain", sh("doppler secrets get LEDGER_DB --plain -c prd", p + "\n"), [p])

    k = b64(b.r.randbytes(32))
    add(
        "cmd/consul-keygen",
        sh("consul keygen", k + "\n") + say(f"Every agent needs {k} before it can join."),
        [k],
    )

    k = rnd(43, URLSAFE) + "="
    add(
        "cmd/fernet-one-liner",
        sh(
            "python -c 'from cryptography.fernet import Fernet; print(Fernet.generate_key().decode())'",
            k + "\n",
        ),
        [k],
    )

    p = pw()
    add(
        "cmd/nmcli-show-psk",
        sh("nmcli -s -g 802-11-wireless-security.psk connection show Office", p + "\n"),
        [p],
    )

    k = rnd(25, LOWER)
    add(
        "cmd/swarm-join-quiet",
        sh("docker swarm join-token -q manager", f"SWMTKN-1-{rnd(50, LOWER)}-{k}\n"),
        [k],
    )

    p = pw()
    add(
        "cmd/rails-runner-credentials",
        sh(
            "bin/rails runner -e production 'puts Rails.application.credentials.dig(:smtp, :password)'",
            p + "\n",
        ),
        [p],
    )

    p, q = pw(), pw()
    add(
        "cmd/proxysql-unaligned-rows",
        sh(
            "mysql --login-path=proxyadmin -NBe 'select username, password from mysql_users'",
            f"orders\t{p}\nreports\t{q}\n",
        ),
        [p, q],
    )

    p = pw()
    add(
        "cmd/ec2-windows-password",
        sh(
            "aws ec2 get-password-data --instance-id i-0a41c7 --priv-launch-key build.pem --output text",
            f"i-0a41c7\t{p}\t2027-01-02T08:12:40+00:00\n",
        ),
        [p],
    )

    p = pw()
    add(
        "cmd/gpg-decrypt-note",
        user("The login for the old wiki is in the encrypted note.")
        + sh("gpg -qd notes/wiki.gpg", f"wikiadmin\n{p}\n"),
        [p],
    )

    k = rnd(16)
    add(
        "cmd/airflow-standalone-jq",
        sh("jq -r .admin ~/airflow/simple_auth_manager_passwords.json.generated", k + "\n"),
        [k],
    )

    k = b64(b.r.randbytes(32))
    b.add(
        "cmd/artisan-key-show",
        b.sh("./vendor/bin/sail artisan key:generate --show", f"base64:{k}\n"),
        [k],
    )

    codes = [f"{b.rnd(2, 'qxzk')}{n}vj-w{b.rnd(3, 'qxzk')}{n}" for n in range(10)]
    rows = "".join(f"  - listitem [ref=e{n}]: {code}\n" for n, code in enumerate(codes, 20))
    page = b.tool("browser_snapshot", {}, f'- heading "Save your recovery codes"\n{rows}')
    add("cmd/long-list-of-recovery-codes", page, codes)
