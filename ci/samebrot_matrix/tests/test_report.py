"""The four forms of the report."""

import json
import re

from samebrot_matrix.report import write_report


def test_every_form_tells_of_a_difference(bench, tmp_path, capsys):
    bench.add_cell("right")
    bench.add_cell("wrong")
    bench.add_run("right", "cuda", seconds={"kernel": 0.00125})
    bench.add_run("wrong", "cpu", image=bench.picture().rotate(180))
    write_report(bench.judge(), tmp_path / "report")
    forms = {file.suffix: file.read_text() for file in (tmp_path / "report").glob("report.*")}
    for text in (capsys.readouterr().out, *forms.values()):
        assert "wrong: first on cpu: 34 of 35 pixels differ" in text
        assert "ran on a GPU" in text
    assert not json.loads(forms[".json"])["passed"]
    assert "1.25 ms" in forms[".html"]
    assert set(re.findall(r'(?:src|href)="(data:|#|)', forms[".html"])) == {"data:", "#"}
    assert (tmp_path / "report" / "differences" / "wrong-cpu-first.png").exists()


def test_the_page_draws_where_the_controls_part(bench, tmp_path):
    for name, counts in (("nvcc", [1, 2]), ("clang", [1, 3])):
        bench.add_cell(name, control=True)
        bench.add_control_run(name, "cuda", counts, [1, 2])
    write_report(bench.judge(), tmp_path)
    page = (tmp_path / "report.html").read_text()
    assert '<figure id="control-nvcc-on-cuda-against-clang-on-cuda.png">' in page
    assert "nvcc on cuda against clang on cuda, default flags: 1 pixels differ" in page


def test_what_a_program_said_stays_text(bench, tmp_path, capsys):
    bench.add_cell("a", failure="<b>x</b> | \x1b[2J")
    bench.add_run("a", "cuda", device='"><b>x</b>')
    write_report(bench.judge(), tmp_path)
    assert "\x1b" not in capsys.readouterr().out
    assert "<b>" not in (tmp_path / "report.html").read_text()
    assert r"\<b\>x\</b\> \|" in (tmp_path / "report.md").read_text()
