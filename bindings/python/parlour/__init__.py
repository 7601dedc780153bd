"""Social physics for games. Start with `World`; what it gives back is typed in `parlour.records`."""

from . import _calls as records
from ._chart import Chart
from ._sweep import Results, Sweep
from ._world import Brief, ParlourError, World

__all__ = ["Brief", "Chart", "ParlourError", "Results", "Sweep", "World", "records"]
