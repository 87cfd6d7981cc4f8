"""Passwords in commands and calls, where only the program says what an argument means."""

from typing import NamedTuple


class Command(NamedTuple):
    programs: tuple[str, ...]
    """Literal texts, one of which the command holds."""
    before_secret: str
    """A pattern for what comes right before the secret. It starts at an argument."""
    example: str


NEXT = r"""(?:[ \t]++(?:\\\r?\n[ \t]*+)?+|["'], ?)"""
"""From one argument to the next, in a shell or in a list."""
_ATTACHED_P = r"""-p(?=[^\s"']|["'][^\s,\]}])(?!\d{1,5}:\d|(?:rint0?|rune|erm|ath|ort)\s)"""
_USER = rf"""{NEXT}?+(?P<quote>["'])?+(?P<user>[^\s:%"']{{0,128}}+)[:%](?!\d{{1,5}}\s|//)"""

COMMANDS = (
    Command(
        ("mysql", "mariadb", "7z a", "7z x", "7z e", "unrar"), _ATTACHED_P, "mysql -p<word> db"
    ),
    Command(("rar ", "Rar.exe"), "-hp", "rar a -hp<word> old.rar logs"),
    Command(("sshpass",), rf"(?<=sshpass )-p{NEXT}?+", "sshpass -p <word> ssh box"),
    Command(
        ("login", "mongo", "useradd", "usermod", "cqlsh", "beeline", "-keychain"),
        rf"-p(?:=|{NEXT})(?!\d{{1,5}}[:\s])",
        "docker login -u ci -p <word>",
    ),
    Command(("redis-",), rf"(?:-a|AUTH|auth){NEXT}", "redis-cli -a <word> ping"),
    Command(("sqlcmd", "zip ", "ipmitool", "mosquitto_"), rf"-P{NEXT}?+", "unzip -P <word> a.zip"),
    Command(("ldap", "generic-password"), rf"-w{NEXT}", "ldapsearch -D cn=admin -w <word>"),
    Command(("keygen",), rf"-[NP]{NEXT}", "ssh-keygen -N <word>"),
    Command(("openssl",), rf"(?:-[kK]{NEXT}|pass:)", "openssl enc -k <word>"),
    Command(
        ("htpasswd", "_passwd "),
        r"-\w*b\w*(?: -\w+)*+ (?:(?=\S*[./])\S++ )?[\w.@-]+ ",
        "htpasswd -b .htpasswd admin <word>",
    ),
    Command(
        ("rabbitmqctl",), r"(?:add_user|change_password) \S+ ", "rabbitmqctl add_user a <word>"
    ),
    Command(("net user",), r"(?<=user )[^\s/]+ (?!/)", "net user admin <word> /add"),
    Command(("vault login",), r"(?<=login )(?:token=)?+(?![\w.]+=)", "vault login <word>"),
    Command(("operator unseal",), r"(?<=unseal )", "vault operator unseal <b44>"),
    Command(("secret set",), r"(?:-b|--body)[ =]", "gh secret set NAME --body <word>"),
    Command(("-stdin", "-with-token", "kinit "), "<<< ?", "gh auth login --with-token <<< <word>"),
    Command(("codecov",), rf"-t{NEXT}", "codecov upload-process -t <uuid>"),
    Command(("sentinel ",), r"auth-pass \S+ ", "sentinel auth-pass mymaster <word>"),
    Command(("net use ",), r"/user:\S+ (?!/)", "net use R: /user:scanner <word>"),
    Command(("lftp ",), r"-u (?P<quote>[\"'])?+[\w.@-]+,", "lftp -u uploads,<word> box"),
    Command(("snmp-server",), r"community ", "snmp-server community <word> RW"),
    Command(
        ("curl", "http -a"),
        rf"(?:-[A-Za-z]{{0,4}}[uUa]|--(?:proxy-)?user=?){_USER}",
        "curl -u admin:<word> https://example.com",
    ),
    Command(("smbclient",), rf"(?:-U|--user=?){_USER}", "smbclient //box/share -U ops%<word>"),
)

_STRING = r"""["'\v]"""
STATEMENTS = (
    Command(
        ("IDENTIFIED",),
        r"(?: (?i:with) \w+)? (?:BY (?!PASSWORD|RANDOM)|by |AS |as )",
        "CREATE USER app IDENTIFIED BY <word>;",
    ),
    Command(
        ("create user", "alter user", "CREATE USER", "ALTER USER", "grant ", "'@'"),
        r"[^\n;]{1,120}? identified(?: with \w+)? (?:by|as) ",
        "alter user app identified by <word>;",
    ),
    Command(('"AUTH" ',), r'(?:"[^"]{1,64}" )?(?=")', '[0 box:51822] "AUTH" "default" "<word>"'),
    Command(
        ("> AUTH ", "> auth "), r"(?:\S{1,64}+ )?(?=\S{1,200}+\r?\n)", "box:6379> AUTH app <word>\n"
    ),
    Command(("PRAGMA key", "pragma key", "PRAGMA rekey"), " ?= ?", "PRAGMA key = '<word>';"),
    Command(
        ("ConvertTo-SecureString",),
        rf" (?:-\w+ )*+(?={_STRING})",
        "ConvertTo-SecureString '<word>' -AsPlainText",
    ),
    Command((":5432:",), r"[\w*-]{1,64}+:[\w.*-]{1,64}+:", "db.example.com:5432:app:app:<word>"),
)
"""Here the pattern starts right after the literal text."""

CALLS = (
    Command(
        ("login(", "Auth(", "auth(", "auth=(", "ential(", "entials(", "enticate("),
        rf"""(?:["'][^\s"']{{1,64}}["']|(?!ctx,)[\w.]{{1,32}}), ?(?={_STRING})""",
        'smtp.login("bob@example.com", "<word>")',
    ),
    Command(
        ("getConnection(",),
        rf"(?:[^\s,]{{1,200}}+, ?){{2}}(?={_STRING})",
        'DriverManager.getConnection(url, "root", "<word>")',
    ),
)
"""Like `STATEMENTS`, but the string may be a label, as in `login("user", "password")`."""
