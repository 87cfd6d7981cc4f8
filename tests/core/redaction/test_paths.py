import json

import pytest

from dsh_lifeline.core.redaction import RedactionContext, redact_text

POSIX = RedactionContext(home="/home/ada", workspace="/home/ada/my shop")
WINDOWS = RedactionContext(home="C:\\Users\\ada", workspace="D:\\项目\\shop")
ELSEWHERE = RedactionContext(home="/home/ada", workspace="C:\\Users\\bo\\shop")
SHALLOW = RedactionContext(home="/root", workspace="/")


@pytest.mark.parametrize(
    ("context", "text", "expected"),
    [
        (POSIX, "/home/ada/my shop/a.py:3", "<workspace>/a.py:3"),
        (POSIX, "in /home/ada.", "in <home>."),
        (POSIX, "file:///home/ada/my%20shop/a.js", "file://<workspace>/a.js"),
        (POSIX, "cd /home/ada/my\\ shop", "cd <workspace>"),
        (POSIX, "?f=%2Fhome%2Fada%2Fa", "?f=<home>%2Fa"),
        (POSIX, "\\/home\\/ada\\/a", "<home>\\/a"),
        (POSIX, "PATH=/bin:/home/ada/bin", "PATH=/bin:<home>/bin"),
        (POSIX, "/home/ada/my shopping", "<home>/my shopping"),
        (POSIX, "sessions/--home-ada-other--/s", "sessions/-<home>-other--/s"),
        (POSIX, "/home/adam /myhome/ada", "/home/adam /myhome/ada"),
        (WINDOWS, "c:\\users\\ADA\\a", "<home>\\a"),
        (WINDOWS, "file:///C:/Users/ada/a", "file:///<home>/a"),
        (WINDOWS, "file:///c%3A/Users/ada/a", "file:///<home>/a"),
        (WINDOWS, "/mnt/c/Users/ada/a", "<home>/a"),
        (WINDOWS, "D:\\项目\\shop\\a", "<workspace>\\a"),
        (WINDOWS, "D:/%E9%A1%B9%E7%9B%AE/shop", "<workspace>"),
        (ELSEWHERE, "C:/Users/bo/shop C:/Users/bo/a /home/ada", "<workspace> <home>/a <home>"),
        (SHALLOW, "/root/a /var/root ./root /rooted", "<home>/a /var/root ./root /rooted"),
    ],
)
def test_folders_go_in_every_spelling(context, text, expected):
    assert redact_text(text, context) == expected
    nested = redact_text(json.dumps(json.dumps(f"\n{text}")), context)
    assert json.loads(json.loads(nested)) == f"\n{expected}"
