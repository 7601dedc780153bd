"""Social physics for games. Start with `World`; what it gives back is typed in `parlour.records`."""

from . import _calls as records
from ._chart import Chart
from ._sweep import Results, Sweep
from ._world import ParlourError, World

__all__ = ["Chart", "ParlourError", "Results", "Sweep", "World", "records"]
