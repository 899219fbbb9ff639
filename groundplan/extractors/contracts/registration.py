"""The description files that are read. Each protocol's folder lists its own."""

from groundplan.extractors.plugins import modules_below
from groundplan.extractors.protocol import Registration

REGISTRATIONS: tuple[Registration, ...] = tuple(
    registration
    for module in modules_below("groundplan.extractors.contracts", "registration")
    for registration in module.REGISTRATIONS
)
