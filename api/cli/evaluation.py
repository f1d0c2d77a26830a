"""Commands that measure the product on labelled data."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from api.cli.output import AsOption, JsonOption, show
from api.cli.session import with_runtime
from infra.errors import Invalid

if TYPE_CHECKING:
    from relevo.evaluation.answers import AnswersReport
    from relevo.evaluation.service import Report
    from relevo.runtime import Runtime

evaluation = typer.Typer(help="Measure Relevo on labelled data.", no_args_is_help=True)

MISSES_SHOWN = 10


@evaluation.command()
def retrieval(
    folder: Annotated[Path | None, typer.Argument(metavar="DIR")] = None,
    queries: Annotated[Path | None, typer.Option(metavar="FILE", help="Instead of queries.jsonl.")] = None,
    demo: Annotated[bool, typer.Option("--demo", help="Ask the demo's 30 model-labelled questions.")] = False,
    rerank: Annotated[bool, typer.Option(help="Rerank, as chat and MCP do.")] = True,
    acting_as: AsOption = None,
    as_json: JsonOption = False,
) -> None:
    """Score the search on a folder with queries.jsonl, qrels.tsv and corpus.jsonl.

    The corpus is loaded apart from your documents and removed afterwards. Without corpus.jsonl, the questions are
    asked of your own documents, which qrels.tsv names by code.
    """
    from api.cli.progress import bars
    from relevo.evaluation import service
    from relevo.evaluation.labelled import read_set
    from relevo.identity.rights import local_actor

    if demo == bool(folder) or (demo and queries):
        raise Invalid("Give either a folder with labelled questions, or --demo alone.")
    labelled = read_set(folder, queries) if folder else None

    async def body(runtime: "Runtime") -> "Report":
        async with runtime.work(atomic=False) as work:
            actor = await local_actor(work, acting_as)
        if labelled:
            return await service.evaluate(runtime, actor, labelled, rerank=rerank, tell=draw)
        return await service.evaluate_demo(runtime, actor, rerank=rerank, tell=draw)

    with bars() as draw:
        report = with_runtime(body)
    show(asdict(report), as_json, _text(report))


@evaluation.command()
def answers(file: Path, acting_as: AsOption = None, as_json: JsonOption = False) -> None:
    """Ask the configured model your questions, and check the tool, the source and the figures of each answer.

    FILE is CSV, Excel, YAML, JSON or JSON Lines, with `question` and any of `tool`, `source` and `figures`.
    """
    from api.cli.progress import bars
    from infra.temporal import Queue
    from relevo.diagnosis.service import require_worker
    from relevo.evaluation.answers import evaluate_answers
    from relevo.evaluation.expectations import read_expectations
    from relevo.identity.rights import local_actor

    cases = read_expectations(file)

    async def body(runtime: "Runtime") -> "AnswersReport":
        async with runtime.work(atomic=False) as work:
            actor = await local_actor(work, acting_as)
        await require_worker(runtime, Queue.CHAT)
        return await evaluate_answers(runtime, actor, cases, lambda done: draw({"Questions": (done, len(cases))}))

    with bars() as draw:
        report = with_runtime(body)
    show(asdict(report), as_json, _answers_text(report))


def _answers_text(report: "AnswersReport") -> str:
    shares = {"Right tool": report.right_tool, "Right source": report.right_source, "Figures": report.right_figures}
    lines = [f"{report.questions} questions to {report.model}"]
    lines += [f"{name:13} {share:.1%}" for name, share in shares.items() if share is not None]
    lines.append(f"An answer     {report.p50_ms:.0f} ms median, {report.max_ms} ms at most")
    lines.append(f"Cost          {'unknown: the model has no price' if report.cost is None else f'${report.cost:.4f}'}")
    for result in report.results:
        faults = {
            "the model gave no answer": result.unanswered,
            "wrong tool": result.right_tool is False,
            "wrong source": result.right_source is False,
            f"lacks {'; '.join(result.missing_figures)}": result.right_figures is False,
        }
        if found := [name for name, present in faults.items() if present]:
            lines.append(f"  {result.question[:80]}: {', '.join(found)}")
    return "\n".join(lines)


def _text(report: "Report") -> str:
    lines = [
        f"{report.questions} questions on {report.documents} documents",
        f"nDCG@10    {report.ndcg_at_10:.3f}",
        f"Recall@10  {report.recall_at_10:.3f}",
        f"In top 3   {report.hit_at_3:.1%}",
        f"A search   {report.p50_ms:.0f} ms median, {report.p95_ms:.0f} ms at the 95th percentile",
    ]
    if report.unlabelled_questions:
        lines.append(f"{report.unlabelled_questions} more questions have no relevant document, and were not asked.")
    if report.absent_documents:
        lines.append(f"{report.absent_documents} relevant documents are not in the corpus, and count as missed.")
    if missed := [result for result in report.results if result.rank is None]:
        lines.append(f"{len(missed)} found nothing relevant in the top ten (--json has every question):")
        lines += [f"  {result.id}  {result.question[:100]}" for result in missed[:MISSES_SHOWN]]
    return "\n".join(lines)
