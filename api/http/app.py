"""The FastAPI application."""

from fastapi import FastAPI

from api.http import (
    attachments,
    auth,
    chat,
    documents,
    exports,
    graphql,
    health,
    metrics,
    oauth,
    openai,
    panel,
    people,
    privacy,
    runs,
    sso,
)
from api.http.admission import Admission
from api.http.envelope import map_errors
from api.http.limits import BodyLimit
from api.http.mcp import McpEndpoint
from api.http.packs.memoir import dictation as memoir_dictation
from api.http.packs.memoir import transfer as memoir_transfer
from api.http.packs.timeclock import imports as timeclock_imports
from api.http.packs.timeclock import paperwork as timeclock_paperwork
from api.http.sessions import Sessions
from relevo.runtime import Runtime


def make_app(runtime: Runtime) -> FastAPI:
    mcp = McpEndpoint(runtime)
    # The stock documentation pages load their scripts from another site.
    app = FastAPI(
        title="Relevo", docs_url=None, redoc_url=None, routes=list(mcp.routes), lifespan=lambda _: mcp.manager.run()
    )
    app.state.runtime = runtime
    for module in (
        graphql,
        auth,
        sso,
        people,
        chat,
        oauth,
        openai,
        runs,
        exports,
        privacy,
        attachments,
        documents,
        timeclock_imports,
        timeclock_paperwork,
        memoir_transfer,
        memoir_dictation,
        health,
        metrics,
        panel,
    ):
        app.include_router(module.router)
    map_errors(app)
    app.add_middleware(
        BodyLimit,
        larger={
            **people.BODY_LIMITS,
            **timeclock_imports.BODY_LIMITS,
            **timeclock_paperwork.BODY_LIMITS,
            **memoir_transfer.body_limits(runtime.settings),
            **memoir_dictation.BODY_LIMITS,
            **attachments.BODY_LIMITS,
            **documents.body_limits(runtime.settings),
        },
    )
    app.add_middleware(Sessions, runtime=runtime)
    app.add_middleware(Admission, runtime=runtime)
    return app
