"""Ways to tell, from what is believed so far, which statements express the relation."""

from importlib import import_module
from pkgutil import iter_modules

# Each learner registers itself, so a new one needs only its own file.
for _module in iter_modules(__path__):
    import_module(f"{__name__}.{_module.name}")
