"""tabdat verify, as a shell sees it."""

import json
import subprocess
import zipfile
from pathlib import Path

import pytest
from clients import BINARY, TIMEOUT


def tabdat(*arguments: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run([BINARY, *arguments], capture_output=True, text=True, timeout=TIMEOUT)


@pytest.fixture(autouse=True)
def package(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)
    Path("a.csv").write_text("x\n1\n2\n")
    assert tabdat("-c", "use a.csv", "-c", "bundle p.zip, checksums").returncode == 0


def test_the_exit_status_tells_the_outcome() -> None:
    Path(".tabdat.toml").write_text("never read")
    with zipfile.ZipFile("p.zip") as whole, zipfile.ZipFile("edited.zip", "w") as edited:
        for name in whole.namelist():
            edited.writestr(name, whole.read(name).replace(b"use a.csv", b"use a.csv\nreplace x = 3"))
    same = tabdat("verify", "p.zip", "--inputs", "a.csv")
    assert (same.returncode, same.stderr) == (0, "") and same.stdout.endswith("Every result is the same.\n")
    differs = tabdat("verify", "--json", "--inputs", ".", "edited.zip")
    report = json.loads(differs.stdout)
    assert (differs.returncode, report["error"]["type"]) == (1, "NotReproduced")
    assert ["data", "differs"] in [row[:2] for row in report["tables"][0]["rows"]]
    assert tabdat("verify").returncode == 2
    assert tabdat("verify", "p.zip").returncode == 3


def test_a_script_named_verify_still_runs() -> None:
    Path("verify").write_text("display 7\n")
    assert tabdat("verify", "-c", "display 8").stdout == "7\n8\n"
    assert tabdat("verify", "p.zip", "--inputs", ".").stdout.endswith("Every result is the same.\n")
