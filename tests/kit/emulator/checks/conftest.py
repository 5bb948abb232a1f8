import pytest


@pytest.fixture
def scenarios(build):
    if not build.is_on("samebrot_can_emulate"):
        pytest.skip("this build links the static CUDA runtime")
    return str(build.folder / "tests/kit/emulator/checks/hazard_scenarios")
