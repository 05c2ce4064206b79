"""A classifier's options become flags, so their names must be free."""

import argparse
from dataclasses import replace

import pytest

from prviz.cli import arguments
from prviz.core.classifiers.catalogue import CLASSIFIERS

COMMAND_LINES = {None: [], "plot": ["-o", "a.png"], "report": []}
DECLARED = {f"{kind.name}-{option.name}": option for kind in CLASSIFIERS.values() for option in kind.options}


def clashes(option, monkeypatch):
    """The commands in which the option's flag, or the place of its value, belongs to something else."""
    found = []
    for command, line in COMMAND_LINES.items():
        monkeypatch.setattr(arguments, "OPTIONS", {})
        taken = vars(arguments.parse(command, line))
        monkeypatch.setattr(arguments, "OPTIONS", {option.name: option})
        try:
            arguments.parse(command, line)
        except argparse.ArgumentError:
            found.append(command)
        else:
            found += [command] * (option.name in taken)
    return found


@pytest.mark.parametrize("option", DECLARED.values(), ids=DECLARED)
def test_no_option_is_named_like_a_flag(option, monkeypatch):
    assert not clashes(option, monkeypatch), f"The command line already has “{option.name}”: rename it."


@pytest.mark.parametrize("name", ["size", "folds", "version", "priors", "help", "o", "files"])
def test_a_clash_is_noticed(name, monkeypatch):
    assert clashes(replace(DECLARED["knn-k"], name=name), monkeypatch)
