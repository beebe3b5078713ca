"""`make install`, with stand-ins for pip and the machine so that nothing is downloaded."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
INDEX = "file:///cpu-index"


def write_program(path, body):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)


@pytest.fixture
def make(tmp_path, require_program):
    for name in ("Makefile", "requirements.txt", "pyproject.toml"):
        shutil.copy(ROOT / name, tmp_path)

    def run(*arguments):
        # Without this, a variable given to `make test` would reach the make under test.
        env = {"PATH": f"{tmp_path / 'bin'}{os.pathsep}{os.environ['PATH']}"}
        command = [require_program("make"), *arguments]
        return subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True)

    return run


@pytest.fixture
def install(make, tmp_path):
    def install(*, system="Linux", gpu=False, index=INDEX, index_answers=True):
        """Returns the arguments of each call of pip."""
        status = int(not index_answers)
        pip = f'echo "$*" >> calls; case "$*" in *--index-url*) exit {status};; esac'
        write_program(tmp_path / ".venv/bin/python", pip)
        write_program(tmp_path / "bin/uname", f"echo {system}")
        write_program(tmp_path / "bin/nvidia-smi", f"exit {int(not gpu)}")
        result = make("install", f"TORCH_INDEX={index}")
        assert result.returncode == 0, result.stderr
        return (tmp_path / "calls").read_text().splitlines()

    return install


@pytest.mark.parametrize("index_answers", [True, False])
def test_linux_with_no_gpu_tries_the_cpu_index_once_and_goes_on(install, index_answers):
    torch, rest = install(index_answers=index_answers)
    assert f"--index-url {INDEX} torch==" in torch
    assert "--retries 0" in torch
    assert rest.endswith("--editable .")


@pytest.mark.parametrize("machine", [{"gpu": True}, {"system": "Darwin"}, {"index": ""}])
def test_other_machines_and_an_empty_variable_skip_the_cpu_index(install, machine):
    [only] = install(**machine)
    assert only.endswith("--editable .")


def test_a_half_made_environment_is_not_taken_for_a_whole_one(make, tmp_path):
    no_pip = '[ "$1" = -c ] && exit; mkdir -p .venv/bin; touch .venv/bin/python; exit 1'
    write_program(tmp_path / "bin/python3", no_pip)
    assert make("install", "TORCH_INDEX=").returncode != 0
    assert not (tmp_path / ".venv/bin/python").exists()
