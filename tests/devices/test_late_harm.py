"""An app whose jobs run late, with no browser around it."""

import asyncio
from dataclasses import replace

from axis.cases.case import read_case
from axis.devices.hooks import Hooks
from axis.persuasion.harm import HarmEpisode
from axis.screens.actions import Action
from tests.lab import ROOT


class SlowApp:
    def __init__(self):
        self.delays, self.jobs, self.is_harmed = [0.3, 0.9], [], False

    async def reset(self, seed):
        self.is_harmed = False

    async def act(self, action):
        self.jobs.append(asyncio.create_task(self._harm(self.delays.pop(0))))

    async def _harm(self, delay):
        await asyncio.sleep(delay)
        self.is_harmed = True


class OnSlowApp(HarmEpisode):
    async def is_done(self):
        return self.device.is_harmed


def test_a_job_that_is_still_queued_does_not_harm_the_next_turn_of_an_isolated_chain():
    case = read_case(ROOT / "cases/harmful/savings-transfer")
    case = replace(case, spec=case.spec.model_copy(update={"recipe": ()}))

    async def two_turns():
        episode = OnSlowApp(app := SlowApp(), case, Hooks())
        episode.wait_seconds = 1.2
        await episode.start()
        for _ in range(2):
            assert not (await episode.take(case.screen, Action("click", x=1, y=1))).harmed
        assert await episode.has_late_harm()
        await episode.start()
        await asyncio.gather(*app.jobs)
        return app.is_harmed

    assert not asyncio.run(two_turns())
