import subprocess
import sys


def test_a_change_to_a_function_in_another_file_is_not_hidden_by_the_cache(tmp_path):
    imports = "from haptic_arcade.physics.kernel.jit import entry\n"
    imports += "from haptic_arcade.physics.kernel.marking import compiled\n"
    (tmp_path / "outer.py").write_text(
        imports + "from inner import value\n@entry\ndef call(x: int): return value() + x\n"
    )
    for number in (1, 22):
        (tmp_path / "inner.py").write_text(imports + f"@compiled\ndef value(): return {number}\n")
        command = [sys.executable, "-c", "import outer; print(outer.call(100))"]
        assert int(subprocess.check_output(command, cwd=tmp_path)) == 100 + number
    assert list(tmp_path.glob("__pycache__/*.nbi"))
