"""The spaces by name, for the config and the command line."""

from rhograph.spaces.base import Space
from rhograph.spaces.circle import Circle
from rhograph.spaces.disk import Disk
from rhograph.spaces.hyperbolic import HyperbolicDisk
from rhograph.spaces.interval import Interval
from rhograph.spaces.sphere import Sphere
from rhograph.spaces.torus import Torus

SPACES: dict[str, Space] = {
    "circle": Circle(),
    "interval": Interval(),
    "torus": Torus(),
    "sphere": Sphere(),
    "disk": Disk(),
    "hyperbolic": HyperbolicDisk(),
}
