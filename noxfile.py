"""The project's checks. Plain `nox` runs lint, types, tests and package."""

import tempfile
from functools import partial
from pathlib import Path

import nox

nox.options.sessions = ["lint", "types", "tests", "package"]

ROOT = Path(__file__).parent
PROJECT = nox.project.load_toml(ROOT / "pyproject.toml")
UNIT_TESTS = (
    "tests/core",
    "tests/adapters/runtime",
    "tests/adapters/testing",
    "tests/adapters/embed",
    "--ignore=tests/core/redaction/test_cases.py",
    "--ignore=tests/adapters/embed/test_real_clients.py",
    "--ignore=tests/adapters/embed/test_client_helpers.py",
    "--ignore=tests/adapters/embed/test_typing.py",
)
WINE_TESTS = (*UNIT_TESTS, "tests/platforms", "tests/adapters/dsh/test_installer.py")
FRAMEWORK_TESTS = (
    "tests/adapters/test_provider_errors_frameworks.py",
    "tests/adapters/test_tool_errors.py",
    "tests/test_docs.py",
)
OWN_SESSIONS = ("browser", "litellm", "frameworks", "matrix", "valkey")
OLDER_HARNESS = "deepseek-harness-sdk==0.1.5rc1"


def install(session: nox.Session, *groups: str, extras: str = "", also: str = "") -> None:
    wanted = nox.project.dependency_groups(PROJECT, *groups)
    session.install("--editable", f".{extras}", *wanted, *also.split())


def pytest(session: nox.Session, marks: str, *options: str) -> None:
    session.run("pytest", "-m", marks, *options, *session.posargs)


@nox.session
def lint(session: nox.Session) -> None:
    """Ruff on all code, and the direction of imports."""
    install(session, "lint")
    session.run("ruff", "check")
    session.run("ruff", "format", "--check")
    session.run("lint-imports")


@nox.session
def types(session: nox.Session) -> None:
    """Mypy on the source, as each platform would see it."""
    install(session, "types")
    for platform in ("linux", "win32", "darwin"):
        session.run("mypy", "--strict", "--platform", platform)
    session.run("mypy", "--strict", "docs/generate")


@nox.session
def unit(session: nox.Session) -> None:
    """The core, and the Python API on fakes. It needs no harness and no provider client."""
    install(session, "test")
    pytest(session, "not litellm", "--numprocesses=auto", "--dist=worksteal", *UNIT_TESTS)


@nox.session
def tests(session: nox.Session) -> None:
    """All tests that have no session of their own, with the current harness."""
    install(session, "test", "clients", extras="[dsh]")
    marks = " and ".join(f"not {mark}" for mark in OWN_SESSIONS)
    pytest(session, marks, "--numprocesses=3", "--dist=worksteal")


@nox.session
def package(session: nox.Session) -> None:
    """Run the demo from a wheel built from the sdist, and from the committed tree by git URL."""
    session.install("build")
    with tempfile.TemporaryDirectory() as outside:
        session.run("python", "-m", "build", "--outdir", outside, silent=True)
        [wheel] = Path(outside).glob("*.whl")
        sources = [f"{wheel}[dsh]"]
        if (ROOT / ".git").exists():
            sources.append(f"dsh-lifeline[dsh] @ git+{ROOT.as_uri()}")
        session.chdir(outside)
        for source in sources:
            session.run("python", "-m", "pip", "uninstall", "--yes", "dsh-lifeline", silent=True)
            session.install(source)
            session.run("python", str(ROOT / "tests/check_installation.py"))
            session.run("dsh-lifeline", "demo", "--dir", outside)
            session.run("dsh-lifeline", "conformance", silent=True)
        session.chdir(ROOT)


@nox.session
def older_dsh(session: nox.Session) -> None:
    """The tests that run the harness, on the oldest one supported. One needs Chromium."""
    install(session, "test", also=f"{OLDER_HARNESS} playwright")
    # First and alone: its first start unpacks libraries that another would load half written.
    pytest(session, "browser", "tests/e2e/test_web_loading.py")
    pytest(session, "dsh and not browser", "--numprocesses=3", "--dist=worksteal", "tests/e2e")


@nox.session
def litellm(session: nox.Session) -> None:
    """The tests that need litellm, which pins clients of its own."""
    install(session, "test", "clients", also="litellm")
    pytest(session, "litellm")


@nox.session
def frameworks(session: nox.Session) -> None:
    """The tests that need further clients, and the agent frameworks."""
    install(session, "test", "clients", "frameworks")
    pytest(session, "frameworks", *FRAMEWORK_TESTS)


@nox.session
def matrix(session: nox.Session) -> None:
    """The HTTP client against every transient fault, in each SDK and framework."""
    install(session, "test", "clients", "agents")
    pytest(session, "matrix", "--numprocesses=3", "tests/adapters/http/test_fault_matrix.py")


@nox.session
def valkey(session: nox.Session) -> None:
    """Fleets on the valkey-server or redis-server on PATH, which the tests start on loopback."""
    install(session, "test", "clients", extras="[valkey]")
    pytest(session, "valkey", "--numprocesses=3", "tests/adapters/fleet")


@nox.session
def browser(session: nox.Session) -> None:
    """The web UI and the HTML page, in the Chromium on PATH."""
    install(session, "test", "clients", extras="[dsh]", also="playwright")
    pytest(session, "browser")


@nox.session
def wine(session: nox.Session) -> None:
    """The unit tests, the portable ones and the vectors, on Python for Windows under Wine."""
    # pip judges markers by the platform that it runs on, so it would leave colorama out.
    packages = [
        *(each.partition(";")[0] for each in PROJECT["project"]["dependencies"]),
        *nox.project.dependency_groups(PROJECT, "test"),
        "colorama",
    ]
    session.run("tests/wine.sh", "-V", env={"WINE_PACKAGES": " ".join(packages)}, external=True)
    python = partial(session.run, "tests/wine.sh", "-m", external=True)
    python("pytest", "-m", "not litellm and not dsh", *(session.posargs or WINE_TESTS))
    python("dsh_lifeline", "conformance")
    serve = "python", "-m", "dsh_lifeline", "serve"
    python("dsh_lifeline", "conformance", "--timeout=60", "--", *serve)  # it starts slowly there


@nox.session
def docs(session: nox.Session) -> None:
    """Write the generated parts of the docs again. A test fails while one is stale."""
    install(session)
    session.run("python", "-m", "docs.generate", *session.posargs)


@nox.session
def mutation(session: nox.Session) -> None:
    """Check that the tests of the machines, the policy and the backoff can fail."""
    install(session, "test")
    session.run("python", "tests/mutation/run.py", *session.posargs)


@nox.session
def bench(session: nox.Session) -> None:
    """Every benchmark, or those named: `nox -s bench -- capsule dsh`."""
    install(session, "test", "clients", "agents", "peers", extras="[dsh,valkey]")
    for script in sorted(ROOT.glob("tests/benchmarks/bench_*.py")):
        if not session.posargs or script.stem.removeprefix("bench_") in session.posargs:
            session.run("python", str(script), env={"PYTHONPATH": str(ROOT / "tests")})
