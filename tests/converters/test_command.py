import json
import subprocess
import sys

from tests.support import files


def relevo(folder, *arguments):
    command = [sys.executable, "-m", "api.cli", "convert", *arguments]
    return subprocess.run(command, cwd=folder, env={"RELEVO_HOME": str(folder)}, capture_output=True, text=True)


def test_convert_prints_markdown_without_any_service(tmp_path):
    (tmp_path / "Año 1.PDF").write_bytes(files.pdf("# Dietas\nSon 45 euros al día.", ""))
    plain, as_json = relevo(tmp_path, "Año 1.PDF"), relevo(tmp_path, "Año 1.PDF", "--json")
    assert plain.stdout == "<!-- page: 1 -->\n\n# Dietas\n\nSon 45 euros al día.\n\n<!-- page: 2 -->\n"
    assert plain.returncode == 0 and "page 2" in plain.stderr
    result = json.loads(as_json.stdout)
    assert result["markdown"] == plain.stdout and "page 2" in result["warnings"][0]


def test_a_refusal_is_one_line(tmp_path):
    (tmp_path / "a.pdf").write_text("Hola")
    for name, cause in (("a.pdf", "is not PDF"), ("b.pdf", "Check the path")):
        result = relevo(tmp_path, name)
        assert (result.returncode, result.stdout, result.stderr.count("\n")) == (1, "", 1) and cause in result.stderr
