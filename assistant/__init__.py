"""Tell a Pulumi provider upgrade's false changes from real ones, and repair the false ones.

The names in `__init__.pyi` are the public library. Nothing else in this package is.
"""

import lazy_loader

# Each name loads on first use: importing Pulumi takes most of a second, which `--help` should
# not pay.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
