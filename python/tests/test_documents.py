import os
import re
import runpy
import sys
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

ROOT = Path(__file__).parents[2]


def test_the_notebook_runs_and_its_mistakes_name_the_cell(monkeypatch):
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join(sys.path))
    notebook = nbformat.read(ROOT / "python/examples/lasso.ipynb", as_version=4)
    mistake = "@onsager.model\ndef wrong():\n    track('m', nonsense)\n\nwrong.predict()"
    notebook.cells.append(nbformat.v4.new_code_cell(mistake, metadata={"tags": ["raises-exception"]}))
    NotebookClient(notebook, timeout=300).execute()
    shown = {kind for cell in notebook.cells for output in cell.get("outputs", []) for kind in output.get("data", {})}
    assert {"image/png", "text/html"} <= shown
    assert re.search(r"Cell.*In\[\d+\].*line 3", notebook.cells[-1].outputs[0].traceback[-2].replace("\x1b", ""))


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_manuals_examples_run(page, tmp_path):
    blocks = re.findall(r"<!-- test: skip -->\n```python\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)
    (tmp_path / "page.py").write_text("\n".join(blocks))
    assert runpy.run_path(str(tmp_path / "page.py"))["result"].trials > 0
