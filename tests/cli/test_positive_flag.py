import re

import pytest

from tests.outside import main


def test_the_flag_names_the_class_whose_log_odds_are_printed(tmp_path, capsys):
    (path := tmp_path / "exam.csv").write_text("hours,class\n1,0\n2,0\n3,1\n4,0\n5,1\n6,1\n")
    command = ["report", str(path), "--classifier", "logistic"]
    for flags, name, sign in (([], "1", 1), (["--positive", "0"], "0", -1)):
        assert main([*command, *flags]) == 0
        printed = capsys.readouterr().out
        found = re.search(r"g\(x\) = (\S+) x (.*)\ng\(x\) is the log odds of class (.)", printed)
        weights = [float(each.replace(" ", "")) for each in found.groups()[:2]]
        assert (weights, found[3]) == (pytest.approx([sign * 1.2140276, sign * -4.2490965]), name)
    assert main([*command, "--positive", "pass"]) == 2
    assert "no class “pass”" in capsys.readouterr().err
