"""Progress in a log, where there is no terminal."""

from assistant.cli.terminal import Terminal


def test_a_log_gets_one_line_for_each_step_though_stacks_count_in_turn(capsys):
    terminal = Terminal()
    steps = ["dev: Previewing", "prod: Previewing"]
    counts = [f"{step}: {done} of 3" for done in (1, 2, 3) for step in steps]
    for message in (*steps, *counts, "dev: Rehearsing"):
        terminal.progress(message)
    assert capsys.readouterr().err.splitlines() == [*steps, "dev: Rehearsing"]
