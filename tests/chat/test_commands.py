from tests.support.scripted_model import call, say


async def test_ask_prints_the_reply_or_the_same_json_as_the_api(processes, model, passages, people):
    person = await people.add()
    model.script(call("fetch", id=passages["VAC"]), say(f"Son \x1b[2J 23 [#{passages['VAC']}]."), say("Sí."))
    printed = await processes.run("ask", "¿Días?")
    assert printed.out == "Son [2J 23 [1].\n\n**Fuentes**\n\n- [1] Vacaciones — Duración, p. 2\n"
    answer = (await processes.run("ask", "¿Hola?", "--json", "--as", person.email.upper())).json
    assert answer.keys() >= {"reply", "conversation_id", "sources", "tools_used", "model", "tokens"}


async def test_ask_says_when_no_worker_runs(processes):
    failed = await processes.run("ask", "¿Días?", "--json")
    assert (failed.code, failed.out) == (1, "")
    assert failed.err == "No worker serves the chat queue. Run `relevo up`, or `relevo worker`.\n"
