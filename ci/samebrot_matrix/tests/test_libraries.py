import subprocess

from samebrot_matrix.cells import ROOT
from samebrot_matrix.libraries import libraries_named_in


def test_libraries_are_found_where_they_are_included_or_linked(tmp_path):
    files = {
        "CMakeLists.txt": "target_link_libraries(app CUDA::nvrtc ${CUDA_CUFFT_LIBRARIES} npps)",
        "src/a.cu": '// cusolver would be slower\n#include <cublas_v2.h>\n# include "nvToolsExt.h"',
        "notes.txt": "#include <cusparse.h>",
        "build/CMakeCache.txt": "",
        "build/found.cmake": "CUDA::curand",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    found = libraries_named_in(tmp_path)
    assert found == ["cublas", "cufft", "npp", "nvrtc", "nvtx"]
    subprocess.run([ROOT / "ci/setup", "--path", *found], check=True)
