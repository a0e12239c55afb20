import runpy

import numba

from seeding.compiling import compiled


def test_a_loop_runs_where_no_folder_can_keep_its_code(tmp_path, monkeypatch):
    (blocked := tmp_path / "__pycache__").touch()  # a file, since permissions do not bind root
    monkeypatch.setattr(numba.config, "CACHE_DIR", "")
    for name in ("HOME", "XDG_CACHE_HOME"):
        monkeypatch.setenv(name, str(blocked))
    (source := tmp_path / "loop.py").write_text("def double(n):\n    return 2 * n\n")

    assert compiled()(runpy.run_path(str(source))["double"])(21) == 42
