from random import Random

from tests.support.killing import SETUP, kill_once
from tests.support.screen import campaign


def test_a_killed_process_keeps_every_result_that_it_showed_and_half_of_none():
    folder, random = campaign("flesh-wound", SETUP), Random(1)
    assert all(kill_once(folder, random, longest_wait=0.02) for _ in range(5))
