"""Whether a position lies within a centre's geofence."""

from dataclasses import dataclass, field
from math import asin, cos, radians, sin, sqrt

from relevo.packs.timeclock.tables import Centre, Place

EARTH_RADIUS_METRES = 6_371_009


@dataclass(frozen=True)
class Position:
    latitude: float = field(repr=False)
    longitude: float = field(repr=False)
    accuracy_metres: float


def locate(centre: Centre | None, position: Position | None) -> tuple[Place, int | None]:
    """With the distance. Outside only if all of the circle of error is, and a useless fix never blocks a clocking."""
    if not centre or centre.latitude is None or centre.longitude is None or centre.radius_metres is None:
        return Place.UNKNOWN, None
    if not position or not (abs(position.latitude) <= 90 and abs(position.longitude) <= 180):
        return Place.UNKNOWN, None
    here, there = radians(position.latitude), radians(centre.latitude)
    across = radians(position.longitude - centre.longitude)
    haversine = sin((here - there) / 2) ** 2 + cos(here) * cos(there) * sin(across / 2) ** 2
    distance = 2 * EARTH_RADIUS_METRES * asin(min(1, sqrt(haversine)))
    error = abs(position.accuracy_metres)
    if distance - error > centre.radius_metres:
        return Place.OUTSIDE, round(distance)
    if distance <= centre.radius_metres and error <= centre.radius_metres:
        return Place.INSIDE, round(distance)
    return Place.UNKNOWN, None
