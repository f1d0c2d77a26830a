from dataclasses import dataclass
from uuid import UUID

from temporalio import activity

from infra.temporal import Subject
from relevo.conversions import steps, turns
from relevo.runtime import Runtime


@dataclass(frozen=True)
class Part:
    id: str
    number: int


@dataclass(frozen=True)
class Failure:
    id: str
    code: str
    en: str
    es: str

    def reason(self) -> dict[str, str]:
        return {"code": self.code, "en": self.en, "es": self.es}


class ConversionActivities:
    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime

    @activity.defn
    async def begin_conversion(self, conversion: Subject) -> int:
        return await steps.begin(self._runtime, UUID(conversion.id))

    @activity.defn
    async def read_part(self, part: Part) -> None:
        await steps.read_part(self._runtime, UUID(part.id), part.number)

    @activity.defn
    async def finish_conversion(self, conversion: Subject) -> None:
        await steps.finish(self._runtime, UUID(conversion.id))

    @activity.defn
    async def fail_conversion(self, failure: Failure) -> None:
        async with self._runtime.work() as work:
            await turns.fail(work, UUID(failure.id), failure.reason())
