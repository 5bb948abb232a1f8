import os
import re

import pytest

CHOICES = re.compile("CXX|CUDA(CXX|HOSTCXX|ARCHS|FLAGS|Toolkit_ROOT)|NVCC_.*|CMAKE_.*")


@pytest.fixture(autouse=True)
def no_choices(monkeypatch, build_tools):
    """The tests choose their own compilers and flags."""
    for name in list(filter(CHOICES.fullmatch, os.environ)):
        monkeypatch.delenv(name)
