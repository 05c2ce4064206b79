"""One feature or many on the command line, and in figures made by scripts."""

import json

import numpy as np
import pytest
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from prviz import Truth, export_figure, read_samples
from prviz.document.state.document import document_of
from prviz.files.project.disk import save_project
from prviz.files.project.project import Project

LABELS = np.arange(60) % 3
NOISE = np.random.default_rng(0).normal(size=(60, 30)).round(3)


@pytest.fixture(autouse=True)
def noise(folder):
    rows = [",".join([*map(str, row), "abc"[label]]) for row, label in zip(NOISE, LABELS, strict=True)]
    (folder / "noise.csv").write_text("\n".join([",".join(f"m{n}" for n in range(30)) + ",class", *rows]))


def test_a_projection_of_noise_is_no_better_than_chance(prviz):
    result = json.loads(prviz("report noise.csv --project fisher --folds loo --json").out)
    assert result["train"]["errors"] < 20
    assert result["cross_validation"]["errors"] > 33
    assert result["features"] == ["Fisher discriminant 1", "Fisher discriminant 2"]


def test_the_projection_of_a_wide_table_does_not_see_the_test_samples(prviz, folder):
    noise = np.random.default_rng(0).normal(size=(80, 2001))
    np.savetxt(folder / "wide.txt", np.c_[noise, np.arange(80) % 2], "%.3g")
    result = json.loads(prviz("report wide.txt --project fisher --split 75,25 --json").out)
    assert result["test"]["errors"] >= 5  # of 20, by chance


def test_a_projection_is_learned_without_the_test_rows_of_a_split(prviz, folder):
    header, *rows = (folder / "noise.csv").read_text().splitlines()
    (folder / "first.csv").write_text("\n".join([header, *rows[:45]]))
    marked = [f"{row},{int(index < 45)}" for index, row in enumerate(rows)]
    (folder / "split.csv").write_text("\n".join([f"{header},is_train", *marked]))
    alone = json.loads(prviz("report first.csv --project pca --json").out)
    split = json.loads(prviz("report split.csv --project pca --split is_train --json").out)
    assert split["classes"] == alone["classes"]


def test_a_project_as_the_test_file_gets_the_same_projection(prviz, folder):
    for name, choices in {"whole": {"features": "all"}, "flat": {"project": "pca"}}.items():
        save_project(folder / f"{name}.prviz", Project(document_of(read_samples("noise.csv", **choices))))
    result = json.loads(prviz("report noise.csv --project pca --test whole.prviz --json").out)
    assert result["test"] == result["train"]
    assert "have 2 features" in prviz("report noise.csv --project pca --test flat.prviz").err


def test_a_projection_that_cannot_be_learned_is_refused(prviz):
    assert "at least two classes" in prviz("report noise.csv --project fisher --label none").err


def test_a_point_has_every_feature(prviz):
    line = "report noise.csv --features m1,m2,m3 --covariance shared --point -1,0,2 --json"
    oracle = LinearDiscriminantAnalysis(solver="lsqr").fit(NOISE[:, 1:4], LABELS)
    assert json.loads(prviz(line).out)["at"][0]["posteriors"] == pytest.approx(
        oracle.predict_proba([[-1, 0, 2]])[0]
    )
    assert "give --point one for each" in prviz("report noise.csv --features m1,m2,m3 --at 0 0").err


def test_one_feature_has_thresholds(prviz):
    result = json.loads(prviz("report noise.csv --features m0 --classifier nearest-mean --json").out)
    means = np.sort([NOISE[label::3, 0].mean() for label in range(3)])
    assert result["thresholds"] == pytest.approx((means[1:] + means[:-1]) / 2)


def test_clusters_use_the_features_that_are_asked_for(prviz):
    assert np.shape(json.loads(prviz("cluster noise.csv --features all --json").out)["centres"]) == (3, 30)


@pytest.mark.parametrize(("features", "words"), [(1, "15.87%"), (3, "Slice of 3 features")])
def test_a_script_exports_the_bayes_rule_of_any_truth(qapp, folder, features, words):
    step, identity = np.eye(features)[0], np.eye(features)
    export_figure(
        Truth({"A": [(1, -step, identity)], "B": [(1, step, identity)]}).bayes_rule(), folder / "a.svg"
    )
    assert words in (folder / "a.svg").read_text(encoding="utf-8")
