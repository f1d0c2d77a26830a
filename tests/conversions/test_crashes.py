"""Workers here are real processes, and are really killed."""

from temporalio.worker import Replayer

from api.worker import running
from infra.temporal import Queue
from tests.support.files import pdf, scan
from tests.support.scripted_model import Gate, say
from workflows.conversions import ConvertFile


async def test_three_kills_change_no_byte_and_no_finished_page_is_paid_for_again(desk, model, processes, runtime):
    texts = [f"# Capítulo {n}\nEl palé zarzamora pesa {n * 7} kilos." for n in range(1, 32)]
    content = pdf(*texts[:10], *(scan(f"Sello {n}") for n in range(4)), *texts[10:])
    await desk.choose(model, "VISION")
    answers = [say(f"Sello número {n}.") for n in range(4)]
    model.script(*answers)
    async with running(runtime, [Queue.INGESTION], drain=0):
        undisturbed = (await desk.convert(content))["markdown"]

    model.reset()
    gates = [Gate() for _ in range(3)]
    model.script(
        answers[0], *(step for gate, answer in zip(gates, answers[1:], strict=True) for step in (say(gate), answer))
    )
    id = await desk.upload(content)
    for gate in gates:
        worker = await processes.start("worker", "--queue", "ingestion")
        await gate.reached()
        worker.kill()
        await worker.wait()
    async with running(runtime, [Queue.INGESTION], drain=0):
        found = await desk.ended(id)
        handle = (await runtime.temporal()).get_workflow_handle(id)
        await handle.result()
    assert (found["markdown"], found["pagesDone"], found["warnings"]) == (undisturbed, 35, [])
    assert len(model.requests) == len(answers) + len(gates)

    history = await handle.fetch_history()
    await Replayer(workflows=[ConvertFile]).replay_workflow(history)
    assert not any(b"zarzamora" in event.SerializeToString() for event in history.events)


async def test_cancelling_hangs_up_on_the_vision_model(desk, model, runtime, worker):
    await desk.choose(model, "VISION")
    gate = Gate()
    model.script(say(gate))
    id = await desk.upload(pdf(scan("Uno"), scan("Dos")))
    await gate.reached()
    await desk.discard(id)
    await gate.abandoned()
    assert (len(model.requests), await runtime.storage.written()) == (1, {})
