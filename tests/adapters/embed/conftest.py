import pytest

from support.repos import make_repo, write


@pytest.fixture
def edited(tmp_path):
    repository = make_repo(tmp_path, {"app.py": "old\n"})
    write(repository, {"app.py": "new\n"})
    return repository
