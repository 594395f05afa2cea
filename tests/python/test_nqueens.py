import contextlib
import importlib.metadata
import itertools
import math
import multiprocessing
import os
import runpy
import signal
import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import pytest
from tqdm import tqdm

import nqueens


def run_python(code):
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, timeout=60)


def test_half_turn_journal_names_its_symmetry(tmp_path):
    journal = tmp_path / "half-turn.journal"
    assert nqueens.count(20, symmetry="half-turn", journal=journal) == 144620
    merged = nqueens.merge(journal)
    assert (merged.count, merged.symmetry) == (144620, "half-turn")


def test_counts():
    assert [nqueens.count(n) for n in range(1, 9)] == [1, 0, 0, 2, 10, 4, 40, 92]
    assert type(nqueens.count(np.int64(8))) is int
    assert nqueens.count(8, queens=[(3, 3), (4, 1)]) == 2
    assert nqueens.count(4, blocked=np.array([[0, 1]])) == 1
    assert nqueens.count(8, unique=True, engine="dfs-scalar", threads=1) == 12
    assert nqueens.count(12, symmetry="half-turn") == 80
    assert nqueens.count(60, limit=3) == 3


def test_solve_matches_brute_force():
    def is_solution(columns):
        pairs = itertools.combinations(enumerate(columns), 2)
        return all(abs(c - d) != s - r for (r, c), (s, d) in pairs)

    solutions = nqueens.solve(7)
    assert solutions.dtype == np.int8
    assert not solutions.flags.owndata
    assert solutions.tolist() == [
        list(p) for p in itertools.permutations(range(7)) if is_solution(p)
    ]
    assert nqueens.solve(3).shape == (0, 3)
    assert nqueens.solve(12, symmetry="quarter-turn").shape == (8, 12)


def test_short_calls_start_no_thread(monkeypatch):
    queens = [(0, 0), (3, 5), (6, 1)]
    expected = nqueens.solve(8, queens=queens, engine="column-list").tolist()
    assert len(expected) == 1
    monkeypatch.delattr(threading, "Thread")
    increments = []
    keywords = {"queens": queens, "timeout": 60, "progress": increments.append}
    assert nqueens.count(8, **keywords) == 1
    assert nqueens.solve(8, **keywords).tolist() == expected
    assert nqueens.find(8, **keywords).tolist() == expected[0]
    assert nqueens.sample(8, **keywords).tolist() == expected
    assert nqueens.heatmap(8, **keywords).argmax(axis=1).tolist() == expected[0]
    assert nqueens.verify(expected[0], **keywords)
    assert increments == [100] * 6
    assert nqueens.count(3) == 0 and nqueens.find(3, seed=1) is None
    assert not nqueens.verify([1, 3, 0, 2], queens=[(0, 0)])


@pytest.mark.parametrize("keywords", [{}, {"n": 5}, {"blocked": [(0, 1)]}])
def test_a_single_board_has_the_verdict_of_an_array_of_one_board(keywords):
    for board in itertools.product(range(-1, 4), repeat=4):
        expected = nqueens.verify([board], **keywords)
        assert nqueens.verify(board, **keywords) == expected
        assert nqueens.verify(np.array(board), **keywords) == expected


def test_verify_reads_an_iterator_of_squares_once():
    for boards in ([1, 3, 0, 2], [[1, 3, 0, 2]], [1.0, 3.0, 0.0, 2.0]):
        assert not nqueens.verify(boards, blocked=iter([(0, 1)]))


def test_long_call_reads_an_iterator_of_squares_once():
    assert nqueens.count(15, queens=iter([(0, 0)])) == nqueens.heatmap(15)[0, 0]


def test_long_call_releases_the_gil():
    class Stop(Exception):
        pass

    has_started, has_run = threading.Event(), threading.Event()

    def stop_after_other_thread(_):
        has_started.set()
        if has_run.is_set():
            raise Stop

    thread = threading.Thread(target=lambda: has_started.wait() and has_run.set())
    thread.start()
    with pytest.raises(Stop):
        nqueens.count(26, progress=stop_after_other_thread, timeout=60, device="cpu")
    thread.join()


def test_differences_do_not_wrap():
    knights = (np.abs(np.diff(nqueens.solve(12))) != 2).all(axis=1)
    expected = (np.abs(np.diff(nqueens.solve(12).astype(int))) != 2).all(axis=1)
    assert np.array_equal(knights, expected)
    arrays = [next(nqueens.blocks(8)), nqueens.sample(8), nqueens.heatmap(8), nqueens.find(8)]
    assert all(np.diff(array).min() < 0 for array in arrays)


def test_blocks():
    expected = nqueens.solve(14)
    assert np.array_equal(np.concatenate(list(nqueens.blocks(14))), expected)
    assert np.array_equal(
        np.concatenate(list(nqueens.blocks(14, skip=300_000))), expected[300_000:]
    )
    unordered = np.concatenate(list(nqueens.blocks(14, any_order=True)))
    assert np.array_equal(unordered[np.lexsort(unordered.T[::-1])], expected)
    assert sum(map(len, nqueens.blocks(12, symmetry="half-turn"))) == 80
    assert list(nqueens.blocks(3)) == []


def test_an_unfinished_iterator_ends_cleanly():
    for ending in ("", "del b"):
        process = run_python(
            f"import nqueens; b = nqueens.blocks(24, any_order=True); next(b); {ending}"
        )
        assert (process.returncode, process.stderr) == (0, "")


def test_gc_can_destroy_iterators_on_any_thread():
    process = run_python("""
import gc, nqueens
gc.set_threshold(10, 1, 1)
class Holder:
    def __init__(self, index):
        self.blocks = nqueens.blocks(16, any_order=index % 2 == 0)
        next(self.blocks)
        self.cycle = self
for index in range(400):
    Holder(index)
    nqueens.count(6)
gc.collect()
print("done")""")
    assert (process.returncode, process.stdout, process.stderr) == (0, "done\n", "")


def read_cpu_ticks_by_thread():
    stats = {}
    for task in Path("/proc/self/task").iterdir():
        # A call's background thread may exit after the directory is listed.
        with contextlib.suppress(FileNotFoundError, ProcessLookupError):
            stats[task.name] = (task / "stat").read_text()
    return {name: int(stat.rpartition(")")[2].split()[11]) for name, stat in stats.items()}


needs_two_cpus = pytest.mark.skipif(len(os.sched_getaffinity(0)) < 2, reason="one CPU")


@needs_two_cpus
@pytest.mark.parametrize("any_order", [False, True])
def test_paused_iterator_does_not_block_worker_threads(any_order):
    paused = nqueens.blocks(22, any_order=any_order)
    next(paused)
    nqueens.count(17)  # Meanwhile its queue fills.
    before = read_cpu_ticks_by_thread()
    nqueens.count(19, threads=2)
    # The call's background thread has exited, so only a worker thread can have gained ticks.
    tick_deltas = [
        ticks - before.get(name, 0) for name, ticks in read_cpu_ticks_by_thread().items()
    ]
    assert max(tick_deltas) >= 20
    paused.close()


@needs_two_cpus
def test_forked_child_respects_cpu_affinity():
    process = run_python("""
import os, time, nqueens
nqueens.count(16)
if os.fork() == 0:
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    for options in ({}, {"threads": 2}):
        nqueens.count(18, **options)
        time.sleep(0.1)  # Wait for the call's background thread to exit.
        print({len(os.sched_getaffinity(int(task))) for task in os.listdir("/proc/self/task")})
else:
    os.wait()""")
    assert process.stdout == "{1}\n{1}\n"


def test_find_sample_heatmap_estimate():
    assert nqueens.find(3) is None
    board = nqueens.find(1000, queens=[(5, 7)], seed=1)
    assert board[5] == 7
    assert nqueens.verify(board)
    samples = nqueens.sample(10, 50, seed=2)
    assert samples.shape == (50, 10)
    assert np.array_equal(samples, nqueens.sample(10, 50, seed=2, threads=1))
    assert nqueens.heatmap(8)[0].tolist() == [4, 8, 16, 18, 18, 16, 8, 4]
    estimate = nqueens.estimate(12, samples=50_000, seed=1)
    assert abs(estimate.ln_count - math.log(14200)) < 4 * estimate.ln_error
    assert str(estimate).startswith("an estimated")


def test_board_renders_as_svg():
    assert nqueens.find(8)._repr_svg_().count('"#queen"') == 8
    assert nqueens.Board(nqueens.solve(1)[0])._repr_svg_().startswith("<svg")
    assert (nqueens.find(8) + 5)._repr_svg_() is None


def test_board_reductions_return_scalars():
    board = nqueens.find(8)
    assert {board.max(), board.min(), board.sum(), board.mean()} == {7, 0, 28, 3.5}
    assert type(board == 3) is np.ndarray
    with pytest.raises(ValueError):
        nqueens.Board([0.5])


def test_verify_accepts_grids():
    grids = np.eye(6, dtype=int)[nqueens.solve(6)]
    assert nqueens.verify(grids[0]).boards == 1
    assert nqueens.verify(grids[0].astype(bool))
    assert nqueens.verify(grids, complete=True)
    assert nqueens.verify([[1]]) and nqueens.verify([[0]])
    assert "attack" in nqueens.verify(np.eye(4)).fault
    grids[2, 4] = 0
    assert nqueens.verify(grids).fault == "board 3 has 0 queens in row 5"


def test_verify_errors_name_python_keywords(tmp_path):
    (tmp_path / "a").write_text("0,1,2,3\n1,3,0,2\n")
    with pytest.raises(ValueError, match="header=True"):
        nqueens.verify(tmp_path / "a")
    assert nqueens.verify(tmp_path / "a", header=True)
    assert not nqueens.verify(tmp_path / "a", header=True, base=1)


def test_file_readers_accept_cli_options(tmp_path):
    path = tmp_path / "board"
    path.write_text("Walls\n0 1\n3 3\n")
    with pytest.raises(ValueError, match="pairs='blocks'"):
        nqueens.read_problem(path, n=6)
    problem = nqueens.read_problem(path, n=6, pairs="blocks")
    assert problem == {"n": 6, "queens": [], "blocked": [(0, 1), (3, 3)]}
    assert nqueens.count(**problem) == 3
    path.write_text("2 4 1 3\n")
    assert nqueens.verify(path, queens=[(1, 0)], by_column=True)
    assert not nqueens.verify(path, queens=[(1, 0)])


def test_a_path_need_not_be_utf8(tmp_path):
    path = tmp_path / os.fsdecode(b"caf\xe9")
    with pytest.raises(FileNotFoundError, match="caf\udce9"):
        nqueens.verify(path)
    assert nqueens.count(8, journal=path) == 92
    with pytest.raises(ValueError, match="caf\udce9"):
        nqueens.count(9, journal=path)


def test_verify(tmp_path):
    assert nqueens.verify(nqueens.solve(13), complete=True).boards == 73712
    assert "it lacks" in nqueens.verify(nqueens.solve(8)[1:], complete=True).fault
    assert nqueens.verify([0, 1, 2, 3]).fault.startswith("board 1 has queens that attack")
    assert not nqueens.verify([[0, 1], [1, 0]])
    assert nqueens.verify(nqueens.solve(3), complete=True)
    for index, text in enumerate(["2 4 1 3", "3 1 4 2"]):
        (tmp_path / str(index)).write_text(text)
    assert nqueens.verify([tmp_path / "0", str(tmp_path / "1")], complete=True)
    assert not nqueens.verify(tmp_path / "0", complete=True)


def test_journals_and_shards(tmp_path):
    partial_count = nqueens.count(12, shard=(0, 2), journal=tmp_path / "0")
    assert partial_count + nqueens.count(12, shard=(1, 2)) == 14200
    merged = nqueens.merge(tmp_path / "0")
    assert (merged.count, merged.unfinished_shards) == (None, [(1, 2)])
    assert nqueens.count(12, journal=tmp_path / "1", done=tmp_path / "0") == 14200
    assert nqueens.merge(sorted(tmp_path.iterdir()), unique=True).count == 1787


@pytest.mark.parametrize(
    ("error", "call"),
    [
        (ValueError, lambda: nqueens.count(0)),
        (ValueError, lambda: nqueens.count(-1)),
        (ValueError, lambda: nqueens.count(8, queens=[(8, 0)])),
        (ValueError, lambda: nqueens.count(8, engine="fast")),
        (ValueError, lambda: list(nqueens.blocks(65))),
        (ValueError, lambda: nqueens.verify([1.5, 3, 0, 2])),
        (ValueError, lambda: nqueens.verify([2, 4, 1, 3])),
        (ValueError, lambda: nqueens.count(8, queens=[(0, -1)])),
        (ValueError, lambda: nqueens.count(8, queens=[(0, 1, 2)])),
        (ValueError, lambda: nqueens.count(8, limit=2**64)),
        (ValueError, lambda: nqueens.count(8, shard=([], 2))),
        (ValueError, lambda: nqueens.count(8, timeout=math.nan)),
        (ValueError, lambda: nqueens.solve(8, skip=-1)),
        (TypeError, lambda: nqueens.count(8, queens=[(0, 1.0)])),
        (TypeError, lambda: nqueens.count(8, queens=[0, 1])),
        (TypeError, lambda: nqueens.count(8, seed=1)),
        (TypeError, lambda: nqueens.count(8.0)),
        (TypeError, lambda: nqueens.count(8, thread=1)),
        (MemoryError, lambda: nqueens.solve(25)),
        (FileNotFoundError, lambda: nqueens.verify("/nowhere/boards")),
        (TimeoutError, lambda: nqueens.count(25, timeout=0.1)),
        (ZeroDivisionError, lambda: nqueens.count(25, progress=lambda _: 1 / 0)),
    ],
)
def test_errors(error, call):
    with pytest.raises(error):
        call()


@pytest.mark.parametrize("call", [nqueens.count, lambda n: sum(map(len, nqueens.blocks(n)))])
def test_ctrl_c(call):
    # A shell's background job inherits SIGINT as ignored, and Python then installs no handler.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    timer = threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT))
    with pytest.raises(KeyboardInterrupt):
        timer.start()
        call(24)
    timer.join()
    assert threading.active_count() == 1


def test_progress_updates_tqdm():
    with tqdm(total=100) as bar:
        assert nqueens.count(18, progress=bar.update) == 666090624
        assert bar.n == 100


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_multiprocessing(method):
    assert nqueens.count(15) == 2279184
    with multiprocessing.get_context(method).Pool(2) as pool:
        assert pool.map_async(nqueens.count, [14, 15]).get(60) == [365596, 2279184]
        assert pool.apply_async(nqueens.find, [4]).get(60).tolist() == [1, 3, 0, 2]


def test_wheel_contains_command_and_libraries():
    command = Path(sys.executable).parent / "nqueens"
    assert subprocess.check_output([command, "count", "8"], text=True) == "92\n"
    libraries = Path("/proc/self/maps").read_text().split()
    for name in ("libtbb", "libpcre2-8"):
        # Under another name, so that other packages can load their own.
        loaded = [path for path in libraries if name in path]
        assert loaded and all(f"/nqueens/libraries/{name}-" in path for path in loaded)
    files = {file.name: file for file in importlib.metadata.files("libnqueens")}
    assert "TERMS AND CONDITIONS" in files["oneTBB.txt"].read_text()
    for name in "Expat PCRE2 Highway CLI11 nlohmann-json nanobind robin-map".split():
        assert "Copyright" in files[f"{name}.txt"].read_text()


def test_heatmap_example_writes_png(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    runpy.run_path(Path(__file__).parents[2] / "examples" / "heatmap.py")
    assert (tmp_path / "heatmap.png").read_bytes().startswith(b"\x89PNG")


def test_npy_output_can_be_memory_mapped(tmp_path):
    path = tmp_path / "boards.npy"
    nqueens.write(nqueens.solve(9), path, format="npy")
    assert np.array_equal(np.load(path, mmap_mode="r"), nqueens.solve(9))
    nqueens.write(np.array([nqueens.find(200)]), path, format="npy")
    assert np.array_equal(np.load(path)[0], nqueens.find(200))


@pytest.mark.parametrize("dtype", [np.int8, np.uint16, np.int64])
def test_npy_input_is_verified_or_rejected(tmp_path, dtype):
    path = tmp_path / "boards.npy"
    boards = nqueens.solve(8).astype(dtype)
    for array in (boards, boards + 1):
        np.save(path, array)
        assert nqueens.verify(path, complete=True)
    np.save(path, boards[0])
    assert nqueens.verify(path).boards == 1
    boards[5, 2] = np.iinfo(dtype).max
    np.save(path, boards)
    assert nqueens.verify(path).fault == "board 6 has a column outside 0 to 7 in row 3"
    path.write_bytes(path.read_bytes().replace(b"}  ", b"} x", 1))
    with pytest.raises(ValueError, match="NumPy array"):
        nqueens.verify(path)
    valid_boards = nqueens.solve(8).astype(dtype)
    for array in (valid_boards.astype(">i2"), np.asfortranarray(valid_boards)):
        np.save(path, array)
        assert nqueens.verify(path, complete=True)
    invalid_arrays = (boards.astype(float), boards[None], boards[:, :0], boards[0, 0])
    for array in (*invalid_arrays, np.eye(8, dtype=dtype)):
        np.save(path, array)
        with pytest.raises(ValueError, match=r"NumPy|n must be"):
            nqueens.verify(path)


def test_write_chooses_the_format_by_name_and_replaces_atomically(tmp_path):
    boards = nqueens.solve(6)
    nqueens.write(boards, tmp_path / "x.npy")
    assert np.array_equal(np.load(tmp_path / "x.npy"), boards)
    with pytest.raises(ValueError, match="column index 9 is out of range"):
        nqueens.write([[0, 9]], tmp_path / "x.npy")
    assert np.array_equal(np.load(tmp_path / "x.npy"), boards)
    with pytest.raises(ValueError, match="with format="):
        nqueens.write(boards, tmp_path / "x.png")

    nqueens.write(boards, tmp_path / "x.txt")
    with (tmp_path / "x.txt").open() as original_file:
        nqueens.write(boards[0], tmp_path / "x.txt", "csv")
        assert len(original_file.readlines()) == 4
    assert (tmp_path / "x.txt").read_text() == "2,4,6,1,3,5\n"

    nqueens.count(6, journal=tmp_path / "journal")
    with pytest.raises(ValueError, match="cannot overwrite"):
        nqueens.write(boards, tmp_path / "journal")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["journal", "x.npy", "x.txt"]


def test_count_accepts_multiple_shards_and_device():
    remaining_count = nqueens.count(12, shard=(range(1, 4), 4), device="cpu")
    assert remaining_count + nqueens.count(12, shard=(0, 4)) == 14200
    with pytest.raises(ValueError, match="cuda:99"):
        nqueens.count(8, device="cuda:99")
