"""The composition root: which features make the product, and which workflows each task queue serves."""

from collections.abc import Callable
from typing import Any

from infra.settings import Settings
from infra.temporal import Queue
from relevo.actions.feature import ACTIONS
from relevo.agents.feature import AGENTS
from relevo.attachments.feature import ATTACHMENTS
from relevo.chat.feature import CHAT
from relevo.conversions.feature import CONVERSIONS
from relevo.documents.feature import DOCUMENTS
from relevo.evaluation.feature import EVALUATION
from relevo.exports.feature import EXPORTS
from relevo.feature import Catalogue
from relevo.guard.feature import GUARD
from relevo.identity.feature import IDENTITY
from relevo.jobs.feature import JOBS
from relevo.mcp.feature import OUTSIDE_CLIENTS
from relevo.notices.feature import NOTICES
from relevo.oauth.feature import OAUTH
from relevo.packs.memoir.feature import MEMOIR
from relevo.packs.timeclock.feature import TIMECLOCK
from relevo.privacy.feature import PRIVACY
from relevo.providers.feature import PROVIDERS
from relevo.runtime import Runtime
from relevo.search.feature import SEARCHING
from relevo.sources.feature import SOURCES
from relevo.sqltools.feature import SQL_TOOLS
from relevo.syncs.feature import SYNCS
from relevo.usage.feature import USAGE

FEATURES = [
    IDENTITY,
    DOCUMENTS,
    CONVERSIONS,
    SYNCS,
    ATTACHMENTS,
    SEARCHING,
    EVALUATION,
    SOURCES,
    EXPORTS,
    SQL_TOOLS,
    CHAT,
    GUARD,
    ACTIONS,
    NOTICES,
    AGENTS,
    JOBS,
    PROVIDERS,
    USAGE,
    OUTSIDE_CLIENTS,
    OAUTH,
    PRIVACY,
    TIMECLOCK,
    MEMOIR,
]


def make_runtime(settings: Settings) -> Runtime:
    return Runtime(settings, Catalogue(FEATURES))


def queue_work() -> dict[Queue, dict[type, Callable[[Runtime], Any]]]:
    """Each queue's workflows, with the class of activities that each one calls."""
    # Imported here because commands that run no worker would pay half a second for them.
    from activities.agents import AgentActivities
    from activities.chat import ChatActivities
    from activities.conversions import ConversionActivities
    from activities.corpora import CorpusActivities
    from activities.documents import DocumentActivities
    from activities.housekeeping import HousekeepingActivities
    from activities.notices import NoticeActivities
    from activities.packs.memoir.analysis import AnalysisActivities
    from activities.packs.timeclock.feeds import FeedActivities
    from activities.packs.timeclock.paperwork import PaperworkActivities
    from activities.packs.timeclock.routines import RoutineActivities
    from activities.sqltools import ToolActivities
    from activities.syncs import SyncActivities
    from workflows.agents import AgentDue, AgentRun
    from workflows.chat import ChatTurn
    from workflows.conversions import ConvertFile
    from workflows.corpora import IndexCorpus
    from workflows.documents import ChangeEmbeddingModel, IndexDocuments
    from workflows.housekeeping import Housekeeping
    from workflows.notices import DeliverNotice, MailPasswordLink
    from workflows.packs.memoir.analysis import AnalyseMemoir
    from workflows.packs.timeclock.feeds import ImportClockings
    from workflows.packs.timeclock.paperwork import LoadLaw, MakeReport
    from workflows.packs.timeclock.routines import PushDailyHours, WriteWeeklySummaries
    from workflows.sqltools import PublishTool, RecheckTools
    from workflows.syncs import RunSync

    return {
        Queue.CHAT: {ChatTurn: ChatActivities},
        Queue.AGENTS: {AgentDue: AgentActivities, AgentRun: AgentActivities, AnalyseMemoir: AnalysisActivities},
        Queue.INGESTION: {
            IndexDocuments: DocumentActivities,
            IndexCorpus: CorpusActivities,
            ConvertFile: ConversionActivities,
            RunSync: SyncActivities,
            ImportClockings: FeedActivities,
            LoadLaw: PaperworkActivities,
            MakeReport: PaperworkActivities,
            ChangeEmbeddingModel: DocumentActivities,
        },
        Queue.BACKGROUND: {
            Housekeeping: HousekeepingActivities,
            DeliverNotice: NoticeActivities,
            MailPasswordLink: NoticeActivities,
            PublishTool: ToolActivities,
            RecheckTools: ToolActivities,
            WriteWeeklySummaries: RoutineActivities,
            PushDailyHours: RoutineActivities,
        },
    }
