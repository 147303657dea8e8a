"""Expected values are closed forms, or the same arithmetic in NumPy."""

import inspect
import traceback

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

import onsager


@onsager.model
def powers(n: int = 500, gain=1.0, T=3):
    """The mean square is gain^(2t) at step t."""
    A = goe(n)
    x = ones(n)
    for t in range(T):
        x = debiased(A, gain * x)
        track("x", x)
        track("norm", mean(x**2))


@onsager.model
def product(M, v):
    track("y", gaussian(M) @ v)


def test_a_function_is_predicted_simulated_and_coupled():
    result = powers(gain=2).couple(trials=3)
    np.testing.assert_allclose(result["norm"].predicted, [4, 16, 64])
    assert result["norm"].simulated.shape == result["norm"].simulated_se.shape == result["x"].error.shape == (3,)
    assert result.params.gain == 2
    assert "‖X \N{MINUS SIGN} Y‖" in repr(result)


def test_options_do_not_carry_over_to_the_next_call():
    assert powers(gain=3).simulate(trials=2, seed=5, matrix="stored").trials == 2
    later = powers.simulate()
    assert (later.trials, later.seed, later.params.gain) == (1, 1, 1)


def test_text_files_and_examples_are_models(tmp_path):
    np.save(tmp_path / "v.npy", [1.0, 2, 6])
    (tmp_path / "p.ons").write_text("a = param(1)\r\ntrack('m', a * mean(load('v.npy')))\r\n", encoding="utf-8-sig")
    assert onsager.model(tmp_path / "p.ons")(a=2).simulate()["m"].simulated == [6]
    assert onsager.model("track('m', mean(w))")(w=[1, 3]).simulate()["m"].simulated == [2]
    np.testing.assert_allclose(onsager.model("power")(T=4).predict()["moment"].predicted, [1, 2, 5, 14])
    assert "sk-tap" in onsager.examples()


MATRIX = np.arange(60).reshape(6, 10) % 7


@pytest.mark.parametrize(
    "matrix",
    [
        MATRIX,
        np.asfortranarray(MATRIX, dtype=np.float32),
        MATRIX.astype(">f8")[::-2, 1::3],
        MATRIX > 2,
        pd.DataFrame(MATRIX).astype({0: "Int64", 1: float}),
    ],
)
def test_arrays_of_any_layout_go_in_and_come_out(matrix):
    v = pd.Series(np.linspace(-1, 2, matrix.shape[1]))
    found = product(matrix, v).simulate(save=True).arrays["y"]
    np.testing.assert_allclose(found[:, 0], np.asarray(matrix, dtype=float) @ v.to_numpy(), atol=1e-13)


def test_saved_arrays_are_the_same_in_memory_and_in_a_folder(tmp_path):
    kept, written = powers.couple(save=True).arrays, powers.couple(save=True, out=tmp_path).arrays
    assert kept.keys() == written.keys()
    for name in kept:
        np.testing.assert_array_equal(kept[name], written[name])


@pytest.mark.parametrize(
    ("v", "message"),
    [([1, np.nan], "NaN"), ([1j, 2], "real"), (["1", "2"], "real"), (np.ones((2, 2, 2)), "shape"), ([], "shape")],
)
def test_bad_data_is_refused(v, message):
    with pytest.raises(onsager.ProgramError, match=message):
        product(np.eye(2), v).simulate()


def test_a_sweep_gives_a_frame_and_a_chart():
    sweep = powers.sweep(gain=np.array([2, 0.5]), n=[100, 200], trials=2)
    last = sweep.to_pandas().query("step == 3 and n == 100")
    np.testing.assert_allclose(last.predicted, last.gain**6)
    np.testing.assert_allclose(sweep.plot("norm", ax=Figure().add_subplot()).lines[0].get_ydata(), [0.5**6, 64])


def test_a_sweep_does_not_resume_with_other_data(tmp_path):
    scaled = onsager.model("a = param(1)\ntrack('m', a * mean(w))")
    assert scaled(w=[1, 3]).sweep(a=[1, 2], out=tmp_path).points[1]["m"].simulated == [4]
    with pytest.raises(onsager.UsageError, match="another study"):
        scaled(w=[1, 5]).sweep(a=[1, 2], out=tmp_path)


def test_thresholds_and_boundaries():
    found = powers.threshold(gain=(0.5, 1.6), where="norm>1")
    assert abs(found.threshold - 1) <= found.error < 0.01
    line = onsager.model("a = param(1)\nb = param(1)\ntrack('m', a - b)")
    frame = line.boundary(a=(0, 5), b=[1, 2], where="m>0").to_pandas()
    assert (abs(frame.threshold - frame.b) <= frame.error).all()


def test_names_stay_text_in_a_notebook_and_a_chart():
    result = onsager.model("track('<b>$x^$', 1)").predict()
    assert "&lt;b&gt;" in result._repr_html_()
    result.plot(ax=Figure().add_subplot()).figure.draw_without_rendering()


def test_a_mistake_points_at_its_own_line():
    line = inspect.currentframe().f_lineno

    @onsager.model
    def misspelt(n=5):
        x = ones(n)
        track("m", mean(tanhh(x)))

    with pytest.raises(onsager.ProgramError, match=f"line {line + 5}, column 25.*tanh") as caught:
        misspelt.predict()
    frame = traceback.extract_tb(caught.value.__traceback__)[-1]
    assert (frame.filename, frame.line) == (__file__, 'track("m", mean(tanhh(x)))')


def test_a_numerical_failure_keeps_the_steps_before_it():
    with pytest.raises(onsager.NumericalFailure) as caught:
        powers(gain=1e40, T=9).simulate()
    assert caught.value.before["norm"].predicted[0] == pytest.approx(1e80)


def test_a_bad_option_is_named():
    with pytest.raises(onsager.UsageError, match="trails"):
        powers.simulate(trails=3)


@onsager.model
def figures(n=2000):
    x = haar(n) @ ones(n)
    for t in range(3):
        correlation("C", (t + 1) * x)
        distribution("v", maximum(x, 0))
        track("Q", [[t + i * j for j in range(3)] for i in range(2)])


def test_correlations_distributions_and_lists_are_arrays():
    result = figures.simulate(trials=2, particles=2**15)
    np.testing.assert_allclose(result["C"].simulated, np.outer([1, 2, 3], [1, 2, 3]))
    assert result["v"].predicted.shape == result["v"].simulated_se.shape == (3, len(result["v"].levels))
    assert result["v"].predicted_atoms[0].mass == pytest.approx(0.5, abs=1e-3)
    np.testing.assert_array_equal(result["Q"].predicted, [t + np.outer([0, 1], [0, 1, 2]) for t in range(3)])

    lists, heat, waiting, law = Figure().subplots(4)
    assert len(result.plot("Q", ax=lists).get_legend().get_texts()) == 6
    np.testing.assert_allclose(result.plot_correlation("C", ax=heat).images[0].get_array(), result["C"].predicted)
    np.testing.assert_allclose(result.plot_correlation("C", [2], ax=waiting).lines[0].get_ydata(), [4, 6])
    assert len(result.plot_distribution("v", ax=law).get_legend().get_texts()) == 4
