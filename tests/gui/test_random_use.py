"""A brief run of the random user: three lessons, and made-up samples of one, two and many features."""

from tests import random_user


def test_random_use_raises_nothing_and_is_saved_whole(capsys):
    status = random_user.main(["--gestures", "180", "--scene-gestures", "30", "--verbose"])
    output = capsys.readouterr().out
    assert status == 0, output[output.find("FAULT") :]
    assert output.count("\nsave and reopen\n") >= 5
    assert {"hover", "click", "drag", "type", "wheel", "press"} <= {
        line.split()[0] for line in output.splitlines() if line
    }
