import pytest

from infra.errors import Invalid
from relevo.evaluation.answers import missing_figures
from relevo.evaluation.expectations import Expected, read_expectations
from tests.support.scripted_model import call, fail, say
from tests.support.turns import load_handbook

FILES = {
    "a.jsonl": '{"question": "¿Cuánto?", "tool": "search", "figures": [1.10, "45 días"]}\n\n',
    "a.json": '\ufeff[{"Pregunta": "¿Cuánto?", "tool": "search", "source": null, "figures": "1.10; 45 días"}]',
    "a.YAML": "- question: ¿Cuánto?\r\n  tool: search\r\n  figures: [1.10, 45 días]\r\n",
    "a.csv": 'Mis preguntas\n\nPREGUNTA;Herramienta;Cifras\n¿Cuánto?;search;"1.10;45 días"\n;;\n',
}


@pytest.mark.parametrize("name", FILES)
def test_each_format_gives_the_same_questions(tmp_path, name):
    (tmp_path / name).write_text(FILES[name])
    assert read_expectations(tmp_path / name) == [Expected("¿Cuánto?", "search", "", ("1.10", "45 días"))]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("[]", "1 to 2000"),
        ("- question: a\n  figurs: [1]", "unknown field figurs"),
        ("- tool: search", "needs a question"),
        ("- question: a\n  figures: [many]", "not a figure"),
        ("- [", "can't be read"),
    ],
)
def test_a_faulty_file_is_refused_with_its_cause(tmp_path, content, cause):
    (tmp_path / "a.yaml").write_text(content)
    with pytest.raises(Invalid, match=cause):
        read_expectations(tmp_path / "a.yaml")


def test_a_figure_counts_in_any_spelling_and_not_inside_another():
    answer = "Son ochenta horas y 1.234,50 euros desde el 3 de marzo de 2026, no 450."
    assert missing_figures(["80", "1,234.5", "2026-03-03", "45", "1234"], answer) == ["45", "1234"]


@pytest.fixture
def overrides(model):
    return {"model": "scripted", "model_url": model.url}


async def test_the_command_scores_real_turns_and_leaves_no_conversation(
    api, model, processes, runtime, admin, worker, tmp_path
):
    passage = (await load_handbook(runtime, admin))["VAC"]
    await api.graphql('mutation { setPrice(model: "scripted", input: "1000", output: "2000") { model } }')
    rows = ["question,tool,source,figures", "¿Vacaciones?,fetch,vac,veintitrés", "¿Plazo?,search,Devoluciones,45"]
    (tmp_path / "questions.csv").write_text("\n".join([*rows, "¿Días de vacaciones?,,,23"]))
    cited = [call("fetch", id=passage), say(f"Son 23 días [#{passage}].")]
    model.script(*cited, *cited, fail(401, "Incorrect API key"))

    report = (await processes.run("eval", "answers", "questions.csv", "--json")).json
    totals = {name: report[name] for name in ("right_tool", "right_source", "right_figures", "unanswered", "cost")}
    assert totals == {"right_tool": 0.5, "right_source": 0.5, "right_figures": 0.333, "unanswered": 1, "cost": "0.08"}
    assert report["results"][1]["missing_figures"] == ["45"]
    assert (await api.graphql("{ conversations { nodes { id } } }"))["conversations"]["nodes"] == []
