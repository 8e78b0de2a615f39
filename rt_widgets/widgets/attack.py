"""The widget in which a person attacks a live model."""

from rt_widgets.attack.red_team import RedTeam
from rt_widgets.widgets.personal import Personal
from rt_widgets.widgets.protocol import Play, Played, Reply, Request


class AttackWidget(Personal):
    def __init__(self, team: RedTeam) -> None:
        self._team = team
        super().__init__(team.workspace, team.rater, _shows="attack", _storage_key=team.key)

    @property
    def problems(self) -> list[str]:
        """Why calls to a target or a judge failed. The widget never says, as it could name one."""
        return list(self._team.problems)

    def _respond(self, request: Request) -> Reply:
        if isinstance(request, Play):
            return Played(view=request.view, scene=self._team.play(request.move))
        return super()._respond(request)

    def _summarise(self) -> str:
        with self._team.workspace.saving():
            count = len(self._team.finished())
        return f"Red teaming. Attacks that {self._rater} has finished: {count:,}."
